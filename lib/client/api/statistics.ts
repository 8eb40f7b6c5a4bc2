import { keepPreviousData, useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/api-provider";
import { SUMMARY_INTERVAL_MS } from "@/lib/client/live";
import type { FailingEndpoints } from "@/lib/contracts/endpoints";
import type { ServiceStatus, Statistics, StatisticsQuery } from "@/lib/contracts/statistics";

export function useStatistics(query: StatisticsQuery): UseQueryResult<Statistics> {
  const api = useApi();
  return useQuery({
    queryKey: ["statistics", query],
    queryFn: ({ signal }) => api.get<Statistics>("/v1/stats", query, signal),
    placeholderData: keepPreviousData,
    refetchInterval: SUMMARY_INTERVAL_MS,
  });
}

export function useFailingEndpoints(): UseQueryResult<FailingEndpoints> {
  const api = useApi();
  return useQuery({
    queryKey: ["statistics", "failing"],
    queryFn: ({ signal }) => api.get<FailingEndpoints>("/v1/stats/failing-endpoints", {}, signal),
    refetchInterval: SUMMARY_INTERVAL_MS,
  });
}

export function useServiceStatus(): UseQueryResult<ServiceStatus> {
  const api = useApi();
  return useQuery({
    queryKey: ["status"],
    queryFn: ({ signal }) => api.get<ServiceStatus>("/v1/status", {}, signal),
    refetchInterval: SUMMARY_INTERVAL_MS,
  });
}
