import { keepPreviousData, type UseQueryResult } from "@tanstack/react-query";
import { SUMMARY_INTERVAL_MS } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import type { FailingEndpoints } from "@/lib/contracts/endpoints/endpoints";
import type { ServiceStatus, Statistics, StatisticsQuery } from "@/lib/contracts/history/statistics";

export function useStatistics(query: StatisticsQuery): UseQueryResult<Statistics> {
  const options = { placeholderData: keepPreviousData, refetchInterval: SUMMARY_INTERVAL_MS };
  return useRead<Statistics>("statistics", "/v1/stats", query, options);
}

export function useFailingEndpoints(): UseQueryResult<FailingEndpoints> {
  return useRead("statistics", "/v1/stats/failing-endpoints", {}, { refetchInterval: SUMMARY_INTERVAL_MS });
}

export function useServiceStatus(): UseQueryResult<ServiceStatus> {
  return useRead("status", "/v1/status", {}, { refetchInterval: SUMMARY_INTERVAL_MS });
}
