import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/api-client";
import { useApi } from "@/lib/client/api-provider";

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
