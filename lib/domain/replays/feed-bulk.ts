import { systemContext } from "@/lib/domain/context";
import { lockEndpoint, readEndpoint, type LockedEndpoint } from "@/lib/domain/endpoints/lock";
import { transact } from "@/lib/domain/transact";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Services } from "@/lib/platform/services";
import { probeSoon } from "@/lib/queue/circuits/probes";
import { countInBackground, enqueueReplays, roomBelow } from "@/lib/queue/publishing/enqueue-replays";
import { findCandidates } from "./candidates";
import { cancelRunning, type BulkReplayRow } from "./stored";

/** What is queued goes out even after a cancellation, so the queue holds only this much time's worth. */
const LEAD_SECONDS = 0.5;
const LEAST_LEAD = 20;
const MOST_LEAD = 4000;
const LEAST_SCANNED = 100;

/** `fed`: it queued deliveries. `searching`: there is room and more to look through. `waiting`: for room. */
export type Feeding = "fed" | "searching" | "waiting" | "over";

async function roomFor(
  tx: Transaction,
  job: BulkReplayRow,
  { endpoint, policy, now }: LockedEndpoint,
): Promise<number> {
  const perSecond = (job.replayed * 1000) / Math.max(now.getTime() - job.replay.created_at.getTime(), 1);
  const lead = Math.min(Math.max(Math.round(perSecond * LEAD_SECONDS), LEAST_LEAD), MOST_LEAD);
  const queued = await countInBackground(tx, endpoint.id);
  // Topping up by a few at a time would cost more than sending them.
  const room = queued > lead / 2 ? 0 : lead - queued;
  if (policy.max_pending === null || room === 0) return room;
  // The other half is left to fresh events, which would otherwise fail as `backlog_full`.
  return Math.min(room, await roomBelow(tx, endpoint.id, Math.ceil(policy.max_pending / 2)));
}

async function feed(tx: Transaction, job: BulkReplayRow, locked: LockedEndpoint): Promise<Feeding> {
  const { endpoint, policy, now } = locked;
  const room = locked.active ? await roomFor(tx, job, locked) : 0;
  if (room === 0) return "waiting";

  const scope = { endpointId: endpoint.id, since: job.since, until: job.until, policy, now: job.replay.created_at };
  const limit = Math.max(room, LEAST_SCANNED);
  const candidates = await findCandidates(tx, scope, job.cursor, limit);
  const wanted = candidates.filter(({ verdict, skipped }) => verdict === "replay" && (job.outside_window || !skipped));
  const chosen = wanted.slice(0, room);
  const eventIds = chosen.map((candidate) => candidate.event_id);
  const queued = await enqueueReplays(tx, { endpoint, replayId: job.id, eventIds, inBackground: true });

  const replayed = job.replayed + queued.length;
  const tookAll = chosen.length === wanted.length;
  const finished = tookAll && candidates.length < limit;
  await tx.bulkReplay.update({
    where: { id: job.id },
    data: {
      cursor: (tookAll ? candidates : chosen).at(-1)?.id,
      replayed,
      total: Math.max(job.total, replayed),
      ...(finished && { status: "done", finished_at: now }),
    },
  });
  // Behind an open circuit, the first deliveries would otherwise wait up to an hour for its next probe.
  if (job.replayed === 0 && queued.length > 0) await probeSoon(tx, endpoint.id);
  if (queued.length > 0) return "fed";
  return finished ? "over" : "searching";
}

/** Queues a bulk replay's next deliveries and moves its cursor, in one commit, so a crash repeats and skips nothing. */
export function feedBulkReplay(services: Services, id: string, endpointId: string): Promise<Feeding> {
  const context = systemContext(services);
  return transact(services, async (tx) => {
    if (!(await readEndpoint(tx, context, endpointId))) {
      // It was started while its endpoint was being deleted.
      await cancelRunning(tx, { id }, clock.date());
      return "over";
    }
    const locked = await lockEndpoint(tx, context, endpointId);
    const job = await tx.bulkReplay.findFirst({ where: { id, finished_at: null }, include: { replay: true } });
    return job ? feed(tx, job, locked) : "over";
  });
}
