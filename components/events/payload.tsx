import type { ReactNode } from "react";
import { JsonViewer } from "@/components/ui/json-viewer";
import { LoadingOrError } from "@/components/ui/states";
import { useEvent, usePayload } from "@/lib/client/api/events";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";

function Erased(): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  return <p className="text-muted">{t("payloadErased")}</p>;
}

function Stored({ eventId }: { eventId: string }): ReactNode {
  const { data, error, refetch } = usePayload(eventId);
  if (error?.problem?.code === "payload_erased") return <Erased />;
  if (data !== undefined) return <JsonViewer text={data} fileName={`${eventId}.json`} />;
  return <LoadingOrError error={error} onRetry={refetch} lines={3} />;
}

export function Payload({ eventId }: { eventId: string }): ReactNode {
  return useEvent(eventId, false).data?.payload_erased ? <Erased /> : <Stored eventId={eventId} />;
}
