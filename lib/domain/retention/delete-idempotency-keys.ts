import { onlyRow, run } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { KEY_HAS_EVENT } from "@/lib/queue/publishing/find-idempotency-keys";
import { transactBatch } from "@/lib/domain/transact";
import type { Progress } from "./progress";

const PAGES_PER_STEP = 64;

/**
 * Deletes the keys on the table's next pages that were used before a time, except those of events that are still stored.
 * It reads the table in its physical order, because an index by time would cost every publish that has a key.
 */
export function deleteOldIdempotencyKeys(services: Services, before: Date, page: number): Promise<Progress<number>> {
  const reached = page + PAGES_PER_STEP;
  return transactBatch(services, async (tx) => {
    const { done } = onlyRow(
      await run<{ done: boolean }>(
        tx,
        `with deleted as (
           delete from chasqui.idempotency_key where ctid = any(array(
             select ctid from chasqui.idempotency_key k
             where ctid >= format('(%s,0)', $1::bigint)::tid and ctid < format('(%s,0)', $2::bigint)::tid
               and created_at < $3::timestamptz and ${KEY_HAS_EVENT} is false
             for update skip locked))
         )
         select pg_relation_size('chasqui.idempotency_key') <= $2::bigint * current_setting('block_size')::int as done`,
        page,
        reached,
        before,
      ),
    );
    return { reached, done };
  });
}
