import { useQuery } from "@tanstack/react-query";
import { ApiError, path, type ApiClient } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";
import type { Delivery } from "@/lib/contracts/deliveries";
import type { Endpoint } from "@/lib/contracts/endpoints";
import type { WebhookEvent } from "@/lib/contracts/events";
import type { Policy } from "@/lib/contracts/policy";
import { usePayload } from "./events";

/** What the endpoint's policy writes before and after the payload. Null when a deleted endpoint leaves that unknown. */
async function fetchEnvelope(api: ApiClient, delivery: Delivery): Promise<[string, string] | null> {
  try {
    const endpoint = await api.get<Endpoint>(path`/v1/webhook-endpoints/${delivery.endpoint_id}`);
    const policy = await api.get<Policy>(path`/v1/delivery-policies/${endpoint.policy}`);
    if (policy.envelope === "none") return ["", ""];
  } catch (error) {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  }
  const event = await api.get<WebhookEvent>(path`/v1/webhook-events/${delivery.event_id}`, { include_payload: false });
  const fields = JSON.stringify({ id: event.id, event: event.type, created_at: event.occurred_at });
  return [`${fields.slice(0, -1)},"data":`, "}"];
}

/** The body that this delivery's requests carry, once it is known. */
export function useRequestBody(delivery: Delivery): string | undefined {
  const api = useApi();
  const { data: payload } = usePayload(delivery.event_id);
  const { data: envelope } = useQuery({
    queryKey: ["deliveries", "envelope", delivery.id],
    queryFn: () => fetchEnvelope(api, delivery),
  });
  return payload !== undefined && envelope ? envelope[0] + payload + envelope[1] : undefined;
}
