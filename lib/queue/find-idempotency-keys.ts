import type pg from "pg";
import type { NewIdempotencyKey } from "./enqueue";
import { defineRoutine } from "./routine";

export const findKeysRoutine = defineRoutine<"keys", NewIdempotencyKey>({
  name: "find_idempotency_keys",
  parameters: { keys: "json" },
  returns: "table (tenant_id text, operation text, key text, fingerprint text, result text)",
  body: `
    begin
      return query
      select stored.* from json_to_recordset(p_keys) as wanted(tenant_id text, operation text, key text)
      cross join lateral (
        select tenant_id, operation, key, fingerprint, result from chasqui.idempotency_key
        where tenant_id = wanted.tenant_id and operation = wanted.operation and key = wanted.key limit 1
      ) stored;
    end`,
});

export function findIdempotencyKeys(
  pool: pg.Pool,
  keys: Pick<NewIdempotencyKey, "tenant_id" | "operation" | "key">[],
): Promise<NewIdempotencyKey[]> {
  return findKeysRoutine.call(pool, { keys: JSON.stringify(keys, ["tenant_id", "operation", "key"]) });
}
