import { TriangleAlert } from "lucide-react";
import { memo, useRef, type MouseEvent, type ReactNode } from "react";
import { cn } from "@/components/ui/cn";
import { Cell, Row } from "@/components/ui/table";
import { Countdown, Time } from "@/components/ui/time";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/deliveries";
import { deliveryStatusMessages } from "@/lib/i18n/messages/ui/delivery-status";
import { DeliveryStatusBadge, ResponseCode } from "./delivery-status";

/** Each column's width, and how narrow the table gets before the column goes. */
export const COLUMNS = {
  status: "w-33 md:w-35",
  type: "@5xl:w-[19%]",
  tenant: "w-28 @max-[40rem]:hidden @5xl:w-[13%]",
  endpoint: "@max-4xl:hidden",
  response: "w-25 @max-xl:hidden",
  attempts: "w-18 text-right @max-3xl:hidden",
  nextRetry: "w-34 pl-6 @max-5xl:hidden",
  created: "w-35 text-right @max-xl:hidden",
};

interface DeliveryRowProps {
  delivery: Delivery;
  href: string;
  selected: boolean;
  /** Tab stops at one row; the arrow keys reach the rest. */
  tabStop: boolean;
  showTenant: boolean;
  onSelect: (id: string) => void;
}

export const DeliveryRow = memo(function DeliveryRow(props: DeliveryRowProps): ReactNode {
  const { delivery, href, selected, tabStop, showTenant, onSelect } = props;
  const t = useMessages(deliveryStatusMessages);
  const link = useRef<HTMLAnchorElement>(null);
  const endpoint = delivery.endpoint_url.replace(/^https?:\/\//, "");
  const response = <ResponseCode status={delivery.last_response_status} error={delivery.last_error} />;

  function open(event: MouseEvent): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    link.current?.focus({ preventScroll: true });
    onSelect(delivery.id);
  }

  return (
    <Row selected={selected} onClick={open}>
      <Cell className="@max-xl:py-2">
        <DeliveryStatusBadge status={delivery.status} />
        <div className="mt-1 text-xs text-muted @xl:hidden">
          <Time value={delivery.created_at} />
        </div>
      </Cell>
      <Cell>
        <div className="flex items-center gap-2">
          <a
            ref={link}
            href={href}
            tabIndex={tabStop ? 0 : -1}
            aria-current={selected || undefined}
            className="scroll-my-12 truncate font-mono text-xs leading-5 font-medium outline-none"
          >
            {delivery.event_type}
          </a>
          {delivery.trigger !== "automatic" && (
            <span className="rounded-sm border px-1 text-xs text-muted">{t(`trigger.${delivery.trigger}`)}</span>
          )}
          {delivery.body_dropped && <TriangleAlert role="img" aria-label={t("bodyDropped")} className="text-warning" />}
          <span className="ml-auto text-xs text-muted @xl:hidden">{response}</span>
        </div>
        <div className="mt-1 truncate text-xs text-muted @xl:hidden">
          {showTenant && `${delivery.tenant_name} · `}
          {endpoint}
        </div>
      </Cell>
      {showTenant && <Cell className={COLUMNS.tenant}>{delivery.tenant_name}</Cell>}
      <Cell className={cn(COLUMNS.endpoint, "text-muted")} title={delivery.endpoint_url}>
        {endpoint}
      </Cell>
      <Cell className={cn(COLUMNS.response, !delivery.last_error && "text-muted")}>{response}</Cell>
      <Cell className={cn(COLUMNS.attempts, delivery.attempts <= 1 && "text-muted")}>{delivery.attempts}</Cell>
      <Cell className={COLUMNS.nextRetry}>
        {delivery.status === "retrying" && delivery.next_retry_at && <Countdown to={delivery.next_retry_at} />}
      </Cell>
      <Cell className={cn(COLUMNS.created, "text-muted")}>
        <Time value={delivery.created_at} />
      </Cell>
    </Row>
  );
});
