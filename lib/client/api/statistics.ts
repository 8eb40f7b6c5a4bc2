import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import { SUMMARY } from "@/lib/client/requests/live";
import type { Params } from "@/lib/client/requests/operations";
import { useRead } from "@/lib/client/requests/use-read";
import type { Statistics } from "@/lib/contracts/history/statistics";

export function useStatistics(params: Params<"GET /v1/stats">): UseQueryResult<Statistics> {
  return useRead("statistics", "GET /v1/stats", params, { ...SUMMARY, placeholderData: keepPreviousData });
}
