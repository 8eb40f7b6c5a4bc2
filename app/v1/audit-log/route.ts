import { auditEntrySchema, auditQuerySchema } from "@/lib/contracts/access/audit";
import { pageSchema } from "@/lib/contracts/common/pages";
import { listAuditLog } from "@/lib/domain/audit/list";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listAuditEntries",
  summary: "List the audit log",
  permission: "read_audit_log",
  query: auditQuerySchema,
  response: pageSchema(auditEntrySchema),
  handle: ({ context, query }) => listAuditLog(context, query),
});
