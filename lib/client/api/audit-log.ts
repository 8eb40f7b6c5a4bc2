import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import type { AuditEntry, AuditQuery } from "@/lib/contracts/access/audit";

/** The filters as they stand in a URL. The server checks them. */
export type AuditFilters = Record<Exclude<keyof AuditQuery, "limit" | "cursor">, string | null>;

export function useAuditLog(filters: AuditFilters): PagedList<AuditEntry> {
  return usePagedList("audit-log", "/v1/audit-log", filters);
}
