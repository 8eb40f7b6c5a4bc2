import { ChevronDown, ChevronUp, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { JsonViewer } from "@/components/ui/json-viewer";
import { Section } from "@/components/ui/page";
import { Sheet } from "@/components/ui/sheet";
import { EmptyState, ErrorState, LoadingState } from "@/components/ui/states";
import { useDelivery } from "@/lib/client/api/deliveries";
import { usePayload } from "@/lib/client/api/events";
import { useMessages } from "@/lib/client/use-messages";
import type { Delivery } from "@/lib/contracts/deliveries";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";
import { AttemptTimeline } from "./attempt-timeline";
import { DeliveryOverview } from "./delivery-overview";

function Payload({ eventId }: { eventId: string }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const { data, error, refetch } = usePayload(eventId);
  if (error?.problem?.code === "payload_erased") return <p className="text-muted">{t("payloadErased")}</p>;
  if (data !== undefined) return <JsonViewer text={data} fileName={`${eventId}.json`} />;
  return error ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState lines={3} />;
}

interface DeliveryPanelProps {
  id: string;
  /** What the list already knows of it, shown while the rest loads. */
  known?: Delivery;
  neighbours: { newer?: string; older?: string };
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
    if (!delivery) return error ? <ErrorState error={error} onRetry={refetch} /> : <LoadingState className="px-5" />;
    return (
      <div key={delivery.id}>
        <DeliveryOverview delivery={delivery} />
        <Section title={t("attempts")}>
          <AttemptTimeline delivery={delivery} />
        </Section>
        <Section title={t("payload")}>
          <Payload eventId={delivery.event_id} />
        </Section>
      </div>
    );
  }

  const steps = (["newer", "older"] as const).map((direction) => (
    <IconButton
      key={direction}
      icon={direction === "newer" ? ChevronUp : ChevronDown}
      label={t(direction)}
      disabled={!neighbours[direction]}
      onClick={() => onSelect(neighbours[direction] ?? id)}
    />
  ));

  return (
    <Sheet
      title={delivery ? <code>{delivery.event_type}</code> : t("title")}
      actions={steps}
      onClose={() => onSelect(null)}
    >
      {content()}
    </Sheet>
  );
}
