import type { ReactNode } from "react";
import { LogRow, LogTable, RowLink } from "@/components/log/log-table";
import type { Address } from "@/components/log/use-address";
import { useTenantName } from "@/components/tenants/use-tenant-name";
import { cn } from "@/components/ui/cn";
import { Tag } from "@/components/ui/status";
import { Cell } from "@/components/ui/table";
import { Time } from "@/components/ui/time";
import { useSeesAllTenants } from "@/lib/client/caller";
import { formatBytes } from "@/lib/client/text/format";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import type { WebhookEvent } from "@/lib/contracts/history/events";
import { eventMessages } from "@/lib/i18n/messages/ui/events";
import { withdrawalMessages } from "@/lib/i18n/messages/ui/withdrawal";

const COLUMNS = {
  type: "",
  tenant: "w-[22%] @max-xl:hidden",
  id: "w-62 @max-4xl:hidden",
  deliveries: "w-29 text-right @max-xl:w-32 @max-xl:pr-4",
  payload: "w-24 text-right @max-3xl:hidden",
  occurred: "w-38 text-right @max-xl:hidden",
};

interface EventTableProps {
  rows: WebhookEvent[];
  address: Address;
  hrefOf: (id: string) => string;
  onInUse: (inUse: boolean) => void;
}

export function EventTable({ address, ...table }: EventTableProps): ReactNode {
  const t = useMessages(eventMessages);
  const withdrawalText = useMessages(withdrawalMessages);
  const { locale } = usePreferences();
  const showTenant = useSeesAllTenants();
  const tenantName = useTenantName();
  const columns = (Object.keys(COLUMNS) as (keyof typeof COLUMNS)[])
    .filter((name) => showTenant || name !== "tenant")
    .map((name) => ({ label: t(name), className: COLUMNS[name] }));
  return (
    <LogTable label={t("title")} columns={columns} selection={address} {...table}>
      {(event, row) => (
        <LogRow key={row.id} {...row}>
          <Cell className="@max-xl:py-2">
            <div className="flex items-center gap-2">
              <RowLink {...row}>{event.type}</RowLink>
              {event.withdrawn && <Tag>{withdrawalText("tag")}</Tag>}
            </div>
            <div className="mt-1 truncate text-xs text-muted @xl:hidden">
              <Time value={event.occurred_at} />
              {showTenant && ` · ${tenantName(event.tenant_id, event.tenant_name)}`}
            </div>
          </Cell>
          {showTenant && <Cell className={COLUMNS.tenant}>{tenantName(event.tenant_id, event.tenant_name)}</Cell>}
          <Cell className={cn(COLUMNS.id, "font-mono text-xs text-muted")}>{event.id}</Cell>
          <Cell className={COLUMNS.deliveries}>{event.delivery_count || <Tag>{t("noEndpoint")}</Tag>}</Cell>
          <Cell className={cn(COLUMNS.payload, "text-muted")}>
            {event.payload_erased ? t("erased") : formatBytes(locale, event.payload_bytes)}
          </Cell>
          <Cell className={cn(COLUMNS.occurred, "text-muted")}>
            <Time value={event.occurred_at} />
          </Cell>
        </LogRow>
      )}
    </LogTable>
  );
}
