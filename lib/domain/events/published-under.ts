import { seesMetadata } from "@/lib/contracts/access/permissions";
import type { Context } from "@/lib/domain/context";
import { PUBLISH_OPERATIONS, UID_OPERATION } from "@/lib/domain/idempotency/keys";
import { allOf, raw, sql, type Sql } from "@/lib/platform/database/sql";

// Conditions on events `e` for the names that their publishers gave them. Both are looked up in `idempotency_key`.

function namedByKeys(condition: Sql): Sql {
  return sql`e.id = any(array(
    select unnest(string_to_array(result, ' ')) from chasqui.idempotency_key where ${condition}) collate "C")`;
}

/** The operation is spelt out, so that the planner can tell that the index of uids will do. */
export function hasUid(uid: string, tenantId: string | undefined): Sql {
  return namedByKeys(
    allOf([raw(`operation = '${UID_OPERATION}'`), sql`key = ${uid}`, tenantId && sql`tenant_id = ${tenantId}`]),
  );
}

/**
 * An index on keys alone would slow every publish that has one, so with no tenant given each tenant's keys are looked at in
 * turn. A batch for several tenants keeps its key under the empty id. Keys are the operator's business, as metadata is.
 */
export function hasIdempotencyKey(context: Context, key: string, tenantId: string | undefined): Sql {
  if (!seesMetadata(context)) return sql`false`;
  const tenants = tenantId === undefined ? sql`array(select id from chasqui.tenant)` : sql`array[${tenantId}::text]`;
  const owners = context.tenantId === null ? sql`${tenants} || ''::text` : tenants;
  const operations = [PUBLISH_OPERATIONS.event, PUBLISH_OPERATIONS.batch];
  return namedByKeys(sql`tenant_id = any(${owners}) and operation = any(${operations}) and key = ${key}`);
}
