import type { Attempt } from "@/lib/contracts/history/deliveries";
import { envelop } from "@/lib/contracts/policies/envelope";
import { useEvent, usePayload } from "./events";

/** The body that an attempt carried, once it is known. */
export function useRequestBody({ event_id, envelope }: Attempt): string | undefined {
  const { data: payload } = usePayload(event_id);
  const { data: event } = useEvent(event_id, false);
  if (event?.payload_erased) return undefined;
  if (envelope !== "event" || payload === undefined) return payload;
  return event && envelop({ ...event, occurredAt: event.occurred_at }, payload);
}
