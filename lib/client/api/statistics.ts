import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import { SUMMARY } from "@/lib/client/requests/live";
import type { Params } from "@/lib/client/requests/operations";
import { useRead } from "@/lib/client/requests/use-read";
import type { FailingEndpoints } from "@/lib/contracts/endpoints/listing";
import type { Statistics } from "@/lib/contracts/history/statistics";

export function useStatistics(params: Params<"GET /v1/stats">): UseQueryResult<Statistics> {
  return useRead("statistics", "GET /v1/stats", params, { ...SUMMARY, placeholderData: keepPreviousData });
}

/** The endpoints that fail or have lost deliveries, and how many are lost in all. */
export function useFailingEndpoints(
  params: Params<"GET /v1/stats/failing-endpoints">,
): UseQueryResult<FailingEndpoints> {
  return useRead("statistics", "GET /v1/stats/failing-endpoints", params, {
    ...SUMMARY,
    placeholderData: keepPreviousData,
  });
}
