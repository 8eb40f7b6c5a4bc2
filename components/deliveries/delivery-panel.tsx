import type { ReactNode } from "react";
import { Payload } from "@/components/events/payload";
import { LogPanel, type OpenRow } from "@/components/log/log-panel";
import { Section } from "@/components/ui/page";
import { useDelivery } from "@/lib/client/api/deliveries";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";
import { AttemptTimeline } from "./attempt-timeline";
import { DeliveryOverview } from "./delivery-overview";

export function DeliveryPanel(open: OpenRow<Delivery>): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  // What the list already knows of it is shown while the rest loads.
  const known = open.rows.find((row) => row.id === open.id);
  const query = useDelivery(open.id, known);
  return (
    <LogPanel {...open} query={query} t={t} title={query.data ? <code>{query.data.event_type}</code> : t("title")}>
      {(delivery) => (
        <>
          <DeliveryOverview delivery={delivery} onSelect={open.onSelect} />
          <Section title={t("attempts")}>
            <AttemptTimeline delivery={delivery} />
          </Section>
          <Section title={t("payload")}>
            <Payload eventId={delivery.event_id} />
          </Section>
        </>
      )}
    </LogPanel>
  );
}
