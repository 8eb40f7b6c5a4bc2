import { useQuery } from "@tanstack/react-query";
import { path } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import type { Attempt } from "@/lib/contracts/deliveries";
import { envelop } from "@/lib/contracts/envelope";
import type { WebhookEvent } from "@/lib/contracts/events";
import { usePayload } from "./events";

/** The body that an attempt carried, once it is known. */
export function useRequestBody({ event_id, envelope }: Attempt): string | undefined {
  const api = useApi();
  const { data: payload } = usePayload(event_id);
  const { data: event } = useQuery({
    queryKey: ["events", "identity", event_id],
    queryFn: () => api.get<WebhookEvent>(path`/v1/webhook-events/${event_id}`, { include_payload: false }),
    enabled: envelope === "event",
  });
  if (envelope !== "event" || payload === undefined) return payload;
  return event && envelop({ ...event, occurredAt: event.occurred_at }, payload);
}
