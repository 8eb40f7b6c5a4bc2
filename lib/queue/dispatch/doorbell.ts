import { setTimeout } from "node:timers/promises";
import { CONNECT_TIMEOUT_MS, DatabaseClient } from "@/lib/platform/database/client";
import { readDatabaseUrl } from "@/lib/platform/database/url";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { sqlText } from "@/lib/queue/routines/sql-text";

// The bell only ends a worker's nap. It says nothing about the work, and a lost ring costs at most one nap.
const CHANNEL = "chasqui_work";
const LISTEN = { text: `listen ${CHANNEL}`, query_timeout: CONNECT_TIMEOUT_MS };
const MIN_RING_INTERVAL_MS = 2;
const RECONNECT_MS = 1000;
/** A worker that has heard this bell keeps looking for a while, so the publishers that follow need not ring. */
const MIN_OUTBOX_RING_INTERVAL_MS = 50;

export type Bell = "queue" | "outbox";

const ringerOf = sharedPerProcess(({ db }) => {
  let wanted = false;
  let ringing = false;
  async function ringWhileWanted(): Promise<void> {
    ringing = true;
    while (wanted) {
      wanted = false;
      await Promise.allSettled([db.reserved.query(`notify ${CHANNEL}`), setTimeout(MIN_RING_INTERVAL_MS)]);
    }
    ringing = false;
  }
  return (): void => {
    wanted = true;
    if (!ringing) void ringWhileWanted();
  };
});

/** Call it after the commit: a NOTIFY inside one would make all such commits wait for each other's fsync. */
export function ringWorkers(services: Services): void {
  ringerOf(services)();
}

/** A statement for a publisher's own transaction. One that has notified cannot take part in a two-phase commit. */
export function ringForOutbox(nowMs: string): string {
  return sqlText`
    if abs(${nowMs} - coalesce(pg_sequence_last_value('chasqui.outbox_rung_at'), 0)) >= ${MIN_OUTBOX_RING_INTERVAL_MS}
      and current_setting('max_prepared_transactions') = '0' then
      perform setval('chasqui.outbox_rung_at', ${nowMs}), pg_notify('${CHANNEL}', 'outbox');
    end if;`;
}

/** Calls `onRing` for each ring, and for both bells after each new connection, until the signal aborts. */
export async function listenForRings(
  { settings, log }: Services,
  onRing: (bell: Bell) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const client = new DatabaseClient({ url: readDatabaseUrl(settings.directDatabaseUrl), name: "chasqui listener" });
    let finish = (): void => undefined;
    const over = new Promise<void>((resolve) => (finish = resolve));
    signal.addEventListener("abort", finish);
    client.on("notification", ({ payload }) => onRing(payload === "outbox" ? "outbox" : "queue"));
    client.on("error", finish).on("end", finish);
    try {
      await client.connect();
      await client.query(LISTEN);
      onRing("queue");
      onRing("outbox");
      await over;
    } catch (err) {
      log.warn({ err }, "Cannot listen for new work; polling instead");
    }
    signal.removeEventListener("abort", finish);
    await client.hangUp();
    await setTimeout(RECONNECT_MS, undefined, { signal }).catch(() => undefined);
  }
}
