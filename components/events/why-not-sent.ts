import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { excludedBy } from "@/lib/contracts/endpoints/event-filters";
import type { EventDetail } from "@/lib/contracts/history/events";

type WhyNotSent = "test" | "createdLater" | "type" | "channel" | "changed";

/** Why fan-out passed an endpoint by. Only its present filters are known, so "changed" is what remains. */
export function whyNotSent(event: EventDetail, endpoint: Endpoint): WhyNotSent {
  if (event.deliveries.some((delivery) => delivery.trigger === "test")) return "test";
  if (endpoint.created_at > event.created_at) return "createdLater";
  return excludedBy(endpoint, event) ?? "changed";
}
