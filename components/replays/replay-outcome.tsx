import type { ReactNode } from "react";
import { DeliveryStatusBadge, NextRetry, ResponseCode, shownStatus } from "@/components/deliveries/delivery-status";
import { Diagnosis } from "@/components/deliveries/diagnosis";
import { useExplanation } from "@/components/deliveries/use-explanation";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { Button, LinkButton } from "@/components/ui/button";
import { useDelivery } from "@/lib/client/api/deliveries";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { replayMessages } from "@/lib/i18n/messages/ui/replay";

/** A replay that was accepted is only queued. This follows it to what the receiver says. */
export function ReplayOutcome({ queued, onClose }: { queued: Delivery; onClose: () => void }): ReactNode {
  const t = useMessages(replayMessages);
  const logLink = useLogLink();
  const delivery = useDelivery(queued.id, queued).data ?? queued;
  const { proves, caveat } = useExplanation(delivery);
  return (
    <>
      <div role="status" className="rounded-md border p-3">
        <div className="flex items-center gap-2">
          <DeliveryStatusBadge status={shownStatus(delivery)} />
          <ResponseCode status={delivery.last_response_status} error={delivery.last_error} />
          {delivery.status === "retrying" && delivery.next_retry_at && (
            <span aria-live="off" className="ml-auto text-xs text-muted">
              <NextRetry at={delivery.next_retry_at} />
            </span>
          )}
        </div>
        <p className="mt-2 font-medium">{proves}</p>
        <p className="text-muted">{caveat}</p>
        <Diagnosis text={delivery.diagnosis} className="mt-3" />
      </div>
      <div className="flex flex-wrap justify-end gap-2">
        <LinkButton href={logLink({ event_id: queued.event_id, delivery: queued.id })} prefetch={false}>
          {t("seeDelivery")}
        </LinkButton>
        <Button autoFocus variant="primary" onClick={onClose}>
          {t("done")}
        </Button>
      </div>
    </>
  );
}
