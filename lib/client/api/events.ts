import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import { DELIVERY_NOUNS } from "@/lib/client/requests/nouns";
import type { Body } from "@/lib/client/requests/operations";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useCustomAction, type Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type { Attempt } from "@/lib/contracts/history/deliveries";
import type { EventDetail, PublishedEvent } from "@/lib/contracts/history/events";
import { envelop } from "@/lib/contracts/policies/envelope";

/** With its deliveries, and without its payload. One live reader keeps it fresh for the others. */
export function useEvent(id: string, live = true): UseQueryResult<Omit<EventDetail, "payload">> {
  const options = { refetchInterval: live && liveUnlessRefused };
  return useRead("events", "GET /v1/webhook-events/{id}", { id, include_payload: false }, options);
}

/** A payload never changes and may be large, so it is fetched once and forgotten soon. */
export function usePayload(eventId: string): UseQueryResult<string> {
  const api = useApi();
  return useQuery({
    queryKey: ["events", eventId, "payload"],
    queryFn: ({ signal }) => api.getText("GET /v1/webhook-events/{id}/payload", { id: eventId }, signal),
    staleTime: "static",
    gcTime: 10_000,
  });
}

/** The body that an attempt carried, once it is known. */
export function useRequestBody({ event_id, envelope }: Attempt): string | undefined {
  const { data: payload } = usePayload(event_id);
  const { data: event } = useEvent(event_id, false);
  if (event?.payload_erased) return undefined;
  if (envelope !== "event" || payload === undefined) return payload;
  return event && envelop({ ...event, occurredAt: event.occurred_at }, payload);
}

/** With its JSON as it was typed. */
type EventDraft = Omit<Body<"POST /v1/webhook-events">, "payload" | "metadata"> & { payload: string; metadata: string };

export function usePublish(): Action<EventDraft, PublishedEvent> {
  return useCustomAction(
    ["events", "deliveries", "event-types", "tenants"],
    (api, { payload, metadata, ...fields }, key) =>
      api.send("POST /v1/webhook-events", {}, fields, { texts: { payload, metadata: metadata.trim() || null }, key }),
  );
}

export function useErasePayload(eventId: string): Action<string, void> {
  const queryClient = useQueryClient();
  return useCustomAction(DELIVERY_NOUNS, async (api, reason) => {
    await api.send("DELETE /v1/webhook-events/{id}/payload", { id: eventId }, { reason });
    queryClient.removeQueries({ queryKey: ["events", eventId, "payload"] });
  });
}
