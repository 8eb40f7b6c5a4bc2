import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Payload } from "@/components/events/payload";
import { PanelSteps, type Neighbours } from "@/components/log/panel-steps";
import { Section } from "@/components/ui/page";
import { Sheet } from "@/components/ui/sheet";
import { EmptyState, LoadingOrError } from "@/components/ui/states";
import { useDelivery } from "@/lib/client/api/deliveries";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";
import { AttemptTimeline } from "./attempt-timeline";
import { DeliveryOverview } from "./delivery-overview";

interface DeliveryPanelProps {
  id: string;
  /** What the list already knows of it, shown while the rest loads. */
  known?: Delivery;
  neighbours: Neighbours;
  /** Null closes the panel. */
  onSelect: (id: string | null) => void;
}

export function DeliveryPanel({ id, known, neighbours, onSelect }: DeliveryPanelProps): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const { data: delivery, error, refetch } = useDelivery(id, known);

  function content(): ReactNode {
    if (error?.status === 404) {
      return <EmptyState icon={SearchX} title={t("notFound.title")} description={t("notFound.description", { id })} />;
    }
    if (!delivery) return <LoadingOrError error={error} onRetry={refetch} className="px-5" />;
    return (
      <div key={delivery.id}>
        <DeliveryOverview delivery={delivery} onSelect={onSelect} />
        <Section title={t("attempts")}>
          <AttemptTimeline delivery={delivery} />
        </Section>
        <Section title={t("payload")}>
          <Payload eventId={delivery.event_id} />
        </Section>
      </div>
    );
  }

  return (
    <Sheet
      title={delivery ? <code>{delivery.event_type}</code> : t("title")}
      actions={
        <PanelSteps neighbours={neighbours} labels={{ newer: t("newer"), older: t("older") }} onSelect={onSelect} />
      }
      onClose={() => onSelect(null)}
    >
      {content()}
    </Sheet>
  );
}
