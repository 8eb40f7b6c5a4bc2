import type { NewIdempotencyKey } from "./enqueue";
import { notErased } from "@/lib/queue/erased";
import { defineRoutine, type Queryable } from "@/lib/queue/routines/routine";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** Whether any event that the idempotency key `k` answers with is still stored, and not erased with its tenant. */
export const KEY_HAS_EVENT = sqlText`
  exists (select from chasqui.event e where e.id = any(string_to_array(k.result, ' '))
    and ${notErased("e.tenant_id", "e.id")})`;

export const findKeysRoutine = defineRoutine<"keys" | "uid_operation", NewIdempotencyKey & { has_event: boolean }>({
  name: "find_idempotency_keys",
  parameters: { keys: "json", uid_operation: "text" },
  returns: "table (tenant_id text, operation text, key text, fingerprint text, result text, has_event boolean)",
  body: sqlText`
    begin
      return query
      with wanted as (select * from json_to_recordset(p_keys) as wanted(tenant_id text, operation text, key text))
      select k.*, ${KEY_HAS_EVENT}
      from wanted cross join lateral (
        select tenant_id, operation, key, fingerprint, result from chasqui.idempotency_key
        where tenant_id = wanted.tenant_id and operation = wanted.operation and key = wanted.key limit 1
      ) k
      -- The uid of an event in the outbox is taken too. One statement, so that a fan-out cannot hide it from both looks.
      union all
      select wanted.*, '-', o.event_id, true
      from wanted cross join lateral (
        select event_id from chasqui.outbox where tenant_id = wanted.tenant_id and uid = wanted.key limit 1
      ) o
      where wanted.operation = p_uid_operation;
    end`,
});

/** The result is compared too, since another request may have freed the key and used it again. */
async function freeKeys(on: Queryable, keys: NewIdempotencyKey[]): Promise<void> {
  await on.query(
    `delete from chasqui.idempotency_key where ctid = any(array(
       select (select ctid from chasqui.idempotency_key k
         where (k.tenant_id, k.operation, k.key, k.result) = (spent.tenant_id, spent.operation, spent.key, spent.result))
       from json_populate_recordset(null::chasqui.idempotency_key, $1) spent))`,
    [JSON.stringify(keys)],
  );
}

/** Those of the publish keys that are in use. One that has outlived its events is freed, to be used as a new one. */
export async function findIdempotencyKeys(
  on: Queryable,
  keys: Pick<NewIdempotencyKey, "tenant_id" | "operation" | "key">[],
  uid_operation: string,
): Promise<NewIdempotencyKey[]> {
  const stored = await findKeysRoutine.call(on, {
    keys: JSON.stringify(keys, ["tenant_id", "operation", "key"]),
    uid_operation,
  });
  const spent = stored.filter((key) => !key.has_event);
  if (spent.length > 0) await freeKeys(on, spent);
  return stored.filter((key) => key.has_event);
}
