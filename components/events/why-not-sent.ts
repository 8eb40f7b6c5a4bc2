import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { selectsType } from "@/lib/contracts/endpoints/event-filters";
import type { EventDetail } from "@/lib/contracts/history/events";

type WhyNotSent = "test" | "createdLater" | "type" | "channel" | "changed";

/** Why fan-out passed an endpoint by. Only its present filters are known, so "changed" is what remains. */
export function whyNotSent(event: EventDetail, endpoint: Endpoint): WhyNotSent {
  const { created_at, event_types, channels } = endpoint;
  if (event.deliveries.some((delivery) => delivery.trigger === "test")) return "test";
  if (created_at > event.created_at) return "createdLater";
  if (event_types.length > 0 && !event_types.some((filter) => selectsType(filter, event.type))) return "type";
  if (channels.length > 0 && !event.channels.some((each) => channels.includes(each))) return "channel";
  return "changed";
}
