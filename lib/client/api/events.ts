import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { bodyWithJson } from "@/lib/client/text/json-text";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { useLiveLog, type Filters, type LiveLog } from "@/lib/client/requests/use-live-log";
import { useRead } from "@/lib/client/requests/use-read";
import type { EventDetail, PublishedEvent, WebhookEvent } from "@/lib/contracts/history/events";

export function useEventLog(filters: Filters, hold: boolean): LiveLog<WebhookEvent> {
  return useLiveLog({ noun: "events", route: "/v1/webhook-events" }, filters, hold);
}

/** With its deliveries, and without its payload. One live reader keeps it fresh for the others. */
export function useEvent(id: string, live = true): UseQueryResult<EventDetail> {
  const options = { refetchInterval: live && liveUnlessRefused };
  return useRead<EventDetail>("events", path`/v1/webhook-events/${id}`, { include_payload: false }, options);
}

/** A payload never changes and may be large, so it is fetched once and forgotten soon. */
export function usePayload(eventId: string): UseQueryResult<string> {
  const api = useApi();
  return useQuery({
    queryKey: ["events", eventId, "payload"],
    queryFn: ({ signal }) => api.getText(path`/v1/webhook-events/${eventId}/payload`, signal),
    staleTime: "static",
    gcTime: 10_000,
  });
}

interface EventDraft {
  tenant_id: string;
  type: string;
  channels: string[];
  occurred_at: string | null;
  payload: string;
}

export function usePublish(): Action<EventDraft, PublishedEvent> {
  return useAction(["events", "deliveries", "event-types", "tenants"], (api, { payload, ...fields }, key) =>
    api.send("POST", "/v1/webhook-events", bodyWithJson(fields, { payload }), key),
  );
}

export function useErasePayload(eventId: string): Action<string, void> {
  const queryClient = useQueryClient();
  return useAction(["events", "deliveries", "replay-checks"], async (api, reason) => {
    await api.send("DELETE", path`/v1/webhook-events/${eventId}/payload`, { reason });
    queryClient.removeQueries({ queryKey: ["events", eventId, "payload"] });
  });
}
