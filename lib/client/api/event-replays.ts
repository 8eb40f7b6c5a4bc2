import type { UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { liveUnlessRefused } from "@/lib/client/requests/live";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import type { Delivery, EndpointRetry } from "@/lib/contracts/history/deliveries";
import type { ReplayCheck, ReplayInput } from "@/lib/contracts/history/replays";

const AFFECTED = ["deliveries", "events", "replay-checks"];

/** Live, so a cooldown counts down on the server's clock. A deleted endpoint gives a 404. */
export function useReplayCheck(eventId: string, endpointId: string): UseQueryResult<ReplayCheck> {
  const route = path`/v1/webhook-events/${eventId}/replay-check`;
  return useRead(
    "replay-checks",
    route,
    { endpoint_id: endpointId },
    { refetchInterval: liveUnlessRefused, gcTime: 0 },
  );
}

export function useReplay(eventId: string): Action<ReplayInput, Delivery> {
  return useAction(AFFECTED, (api, input, key) =>
    api.send("POST", path`/v1/webhook-events/${eventId}/replays`, input, key),
  );
}

/** Makes one delivery due, or without one all that wait on the endpoint. */
export function useRetryNow(endpointId: string): Action<string | undefined, Delivery | EndpointRetry> {
  return useAction(AFFECTED, (api, deliveryId) =>
    api.send(
      "POST",
      deliveryId ? path`/v1/deliveries/${deliveryId}/retry` : path`/v1/webhook-endpoints/${endpointId}/retry`,
    ),
  );
}

export function useCancelDelivery(id: string): Action<void, Delivery> {
  return useAction(AFFECTED, (api) => api.send("POST", path`/v1/deliveries/${id}/cancel`));
}
