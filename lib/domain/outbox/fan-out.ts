import type pg from "pg";
import { timeLasting, type GivenTime } from "@/lib/contracts/common/given-time";
import { JsonText } from "@/lib/contracts/common/json-text";
import { Problem } from "@/lib/contracts/common/problems";
import { draftEvent, type Draft } from "@/lib/domain/events/draft";
import { planCommit } from "@/lib/domain/idempotency/plan-commit";
import { END_IF_ABANDONED } from "@/lib/platform/database/silence";
import { onlyRow } from "@/lib/platform/database/sql";
import type { Log } from "@/lib/platform/log";
import type { Services } from "@/lib/platform/services";
import { enqueue } from "@/lib/queue/publishing/enqueue";
import { takeFromOutbox, type OutboxCursor, type OutboxRow } from "@/lib/queue/publishing/outbox";

interface FanOut {
  events: number;
  next: OutboxCursor;
}

/** A `timestamptz` does not say how precisely it was given, so one that falls on a whole minute or second stands for it. */
function givenTimeOf(occurredAt: number, publishedAt: number): GivenTime {
  const precisionMs = [60_000, 1000].find((unit) => occurredAt % unit === 0) ?? 1;
  // It ends at the call, as the default time does.
  return timeLasting(occurredAt, Math.min(precisionMs, Math.max(publishedAt - occurredAt, 0) + 1));
}

function draftOf({ event_id, tenant_id, type, channels, payload, ...row }: OutboxRow): Draft {
  const publishedAt = Math.round(row.published_at);
  const occurred_at = row.occurred_at === null ? undefined : givenTimeOf(Math.round(row.occurred_at), publishedAt);
  const item = { tenant_id, type, channels, occurred_at, payload: new JsonText(payload) };
  const draft = draftEvent(event_id, item, row.idempotency_key ?? undefined);
  // Not the time of the fan-out, or an endpoint activated in between would get an event from before its window.
  draft.occurredAt ??= new Date(publishedAt);
  return draft;
}

async function store(tx: pg.PoolClient, drafts: Draft[], log: Log): Promise<void> {
  const publications = drafts.map((draft) => ({ drafts: [draft], apiKeyId: null }));
  const { events, keys, outcomes } = await planCommit(tx, publications);
  // Their keys were taken for other content where their transactions could not see it. It is too late to refuse them.
  const outrun = drafts.filter((_, index) => outcomes[index] instanceof Problem);
  for (const { id } of outrun) log.warn({ event_id: id }, "An event from SQL is published without its idempotency key");
  await enqueue(tx, [...events, ...outrun], { apiKeyIds: [], idempotencyKeys: keys });
}

/** Turns the outbox's next batch into events and deliveries, in the commit that removes it. */
export async function fanOutOutbox({ db, log }: Services, cursor: OutboxCursor): Promise<FanOut> {
  const tx = await db.pool.connect();
  try {
    await tx.query("begin");
    const opening = await tx.query<{ snapshot: string }>(
      `select pg_current_snapshot() as snapshot, ${END_IF_ABANDONED}`,
    );
    const { rows, next } = await takeFromOutbox(tx, cursor, onlyRow(opening.rows).snapshot);
    if (rows.length > 0) await store(tx, rows.map(draftOf), log);
    await tx.query("commit");
    tx.release();
    return { events: rows.length, next };
  } catch (error) {
    // Closing the connection rolls back, even when the database no longer answers.
    tx.release(true);
    throw error;
  }
}
