import { auditEntrySchema, auditQuerySchema } from "@/lib/contracts/access/audit";
import { failingEndpointsSchema } from "@/lib/contracts/endpoints/endpoints";
import { pageSchema } from "@/lib/contracts/common/pages";
import {
  serviceStatusSchema,
  statisticsQuerySchema,
  statisticsSchema,
  tenantFilterSchema,
} from "@/lib/contracts/history/statistics";
import { listAuditLog } from "@/lib/domain/audit/list";
import { listFailingEndpoints } from "@/lib/domain/statistics/failing-endpoints";
import { getStatistics } from "@/lib/domain/statistics/overview";
import { getStatus } from "@/lib/domain/statistics/status";
import { defineRoute } from "@/lib/http/route";

export const reportRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/audit-log",
    operationId: "listAuditEntries",
    summary: "List the audit log",
    permission: "read_audit_log",
    query: auditQuerySchema,
    response: pageSchema(auditEntrySchema),
    handle: ({ context, query }) => listAuditLog(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/stats",
    operationId: "getStatistics",
    summary: "Get statistics",
    description:
      "They count requests, so a delivery that fails twice and then succeeds adds two to `failed` and one to `delivered`.",
    permission: "read",
    query: statisticsQuerySchema,
    response: statisticsSchema,
    handle: ({ context, query }) => getStatistics(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/stats/failing-endpoints",
    operationId: "listFailingEndpoints",
    summary: "List failing endpoints",
    description: "Up to 20 active ones, worst first.",
    permission: "read",
    query: tenantFilterSchema,
    response: failingEndpointsSchema,
    handle: ({ context, query }) => listFailingEndpoints(context, query.tenant_id),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/status",
    operationId: "getStatus",
    summary: "Get the status",
    description: "How many workers are running, and what keeps Chasqui from its work.",
    permission: "read",
    response: serviceStatusSchema,
    handle: ({ context }) => getStatus(context),
  }),
];
