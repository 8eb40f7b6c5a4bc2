import type { Transaction } from "@/lib/platform/database/connect";
import type { OutboxCursor } from "./outbox";

/** Locks an event that is still in the outbox, and gives a cursor whose next batch holds it. Null when it is not there. */
export async function findInOutbox(tx: Transaction, eventId: string): Promise<OutboxCursor | null> {
  const [row] = await tx.$queryRaw<{ xid: string; until: string }[]>`
    select xid::text, pg_current_snapshot()::text as until from chasqui.outbox where event_id = ${eventId} for update`;
  // A text sorts just after its own beginning.
  return row ? { since: null, rest: { ...row, event_id: eventId.slice(0, -1) } } : null;
}
