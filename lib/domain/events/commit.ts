import type { PublishedEvent } from "@/lib/contracts/history/events";
import { LIMITS } from "@/lib/contracts/common/limits";
import { overloaded, Problem } from "@/lib/contracts/common/problems";
import { Batcher } from "@/lib/platform/batcher";
import { clock } from "@/lib/platform/clock";
import { isDatabaseUnavailable } from "@/lib/platform/database/errors";
import { readDatabaseClock } from "@/lib/platform/database/follow-clock";
import { newId, timeInId } from "@/lib/platform/ids";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { enqueue, lostRace, NotEnqueued, revokedKeyIn } from "@/lib/queue/publishing/enqueue";
import { addReceipts, addStoredReceipts, type Receipts } from "./receipts";
import { planCommit, planUnseen, type Publication } from "./repeats";

const COMMIT_BYTES = 4 * 1024 * 1024;
/** What an event costs a commit besides its payload, so that tiny ones fill it too. */
const EVENT_OVERHEAD_BYTES = 2048;
/** What may wait for a commit. The limit on requests' bytes misses batches of tiny events, which grow once parsed. */
const MAX_WAITING_BYTES = 32 * COMMIT_BYTES;
/** A lost race for an idempotency key is won by looking again. */
const MAX_TRIES = 6;
/** Keys are looked up ahead of the commit only for this long after one was found taken. Most are new. */
const WARY_MS = 1000;
const STALE_ID_MS = 500;

const warinessOf = sharedPerProcess(() => ({ until: 0 }));

interface Waiting extends Publication {
  weight: number;
  resolve(events: PublishedEvent[]): void;
  reject(error: unknown): void;
}

function distinct(ids: (string | null | undefined)[]): string[] {
  return [...new Set(ids)].filter((id) => id != null);
}

/** Gives new ids, in the same order, to a batch that has waited long or was drafted before the clock was corrected. */
function renewStaleIds(batch: Waiting[]): void {
  const drafts = batch.flatMap((waiting) => waiting.drafts);
  const now = clock.now();
  if (drafts.every(({ id }) => Math.abs(now - timeInId(id)) < STALE_ID_MS)) return;
  for (const draft of drafts) draft.id = newId("evt");
}

async function commitTogether(services: Services, batch: Waiting[], tries: number): Promise<void> {
  const { db } = services;
  renewStaleIds(batch);
  const wary = tries > 1 || performance.now() < warinessOf(services).until;
  const { events, keys, outcomes } = (wary ? null : planUnseen(batch)) ?? (await planCommit(db.pool, batch));

  // Read first, so that nothing can fail a request once it is stored.
  const receipts: Receipts = new Map();
  const freshIds = new Set(events.map((event) => event.id));
  const repeatedIds = outcomes.flatMap((ids) => (ids instanceof Problem ? [] : ids.filter((id) => !freshIds.has(id))));
  if (repeatedIds.length > 0) await addStoredReceipts(receipts, db, repeatedIds);

  const { now, deliveries } = await enqueue(db.pool, events, {
    apiKeyIds: distinct(batch.map((waiting) => waiting.apiKeyId)),
    requiredTenantIds: distinct(batch.map((waiting) => waiting.requiredTenantId)),
    idempotencyKeys: keys,
    // A slow way to the database looks like a wrong clock, and must not be refused again and again.
    sentAt: tries === 1 ? clock.now() : undefined,
  });
  if (deliveries.length > 0) ringWorkers(services);
  addReceipts(receipts, events, deliveries, new Date(Math.round(now)).toISOString());

  outcomes.forEach((outcome, index) => {
    if (outcome instanceof Problem) batch[index]?.reject(outcome);
    else batch[index]?.resolve(outcome.flatMap((id) => receipts.get(id) ?? []));
  });
}

/** Refuses the requests that a failed commit blames, and gives the others. */
function withoutCulprits(batch: Waiting[], error: unknown): Waiting[] {
  const revokedKeyId = revokedKeyIn(error);
  const missing = new Set<string | undefined>(error instanceof NotEnqueued ? error.missingTenantIds : []);
  const others: Waiting[] = [];
  for (const waiting of batch) {
    if (revokedKeyId !== null && waiting.apiKeyId === revokedKeyId) waiting.reject(new Problem("unauthorized"));
    else if (missing.has(waiting.requiredTenantId)) waiting.reject(new Problem("not_found"));
    else others.push(waiting);
  }
  return others;
}

/** Commits a batch so that what is wrong with one request fails no other. It throws only when the database is away. */
async function commitIsolatingFaults(services: Services, batch: Waiting[], tries = 1): Promise<void> {
  if (batch.length === 0) return;
  try {
    await commitTogether(services, batch, tries);
  } catch (error) {
    const others = withoutCulprits(batch, error);
    if (others.length < batch.length) {
      await commitIsolatingFaults(services, others, tries);
    } else if (error instanceof NotEnqueued && error.clockOff) {
      await readDatabaseClock(services.db);
      await commitIsolatingFaults(services, batch, tries + 1);
    } else if (lostRace(error) && tries < MAX_TRIES) {
      warinessOf(services).until = performance.now() + WARY_MS;
      await commitIsolatingFaults(services, batch, tries + 1);
    } else if (isDatabaseUnavailable(error)) {
      throw error;
    } else if (batch.length === 1) {
      batch[0]?.reject(error);
    } else {
      const half = Math.ceil(batch.length / 2);
      await commitIsolatingFaults(services, batch.slice(0, half));
      await commitIsolatingFaults(services, batch.slice(half));
    }
  }
}

function createCommitter(services: Services): Batcher<Waiting> {
  const batcher: Batcher<Waiting> = new Batcher<Waiting>({
    capacity: COMMIT_BYTES,
    weigh: (waiting) => waiting.weight,
    run: (batch) =>
      commitIsolatingFaults(services, batch).catch((error: unknown) => {
        // Those behind it would otherwise wait out a silent database one batch after another.
        for (const waiting of [...batch, ...batcher.takeWaiting()]) waiting.reject(error);
      }),
  });
  return batcher;
}

const batchersOf = sharedPerProcess((services) => ({
  light: createCommitter(services),
  heavy: createCommitter(services),
}));

/** Resolves once the events and their deliveries are durable. Concurrent publications share one commit. */
export function commitPublication(services: Services, publication: Publication): Promise<PublishedEvent[]> {
  const { drafts, claim, apiKeyId, requiredTenantId } = publication;
  const weight = drafts.reduce((bytes, draft) => bytes + draft.payloadBytes + EVENT_OVERHEAD_BYTES, 0);
  const { light, heavy } = batchersOf(services);
  const batcher = weight > LIMITS.lightRequestBytes ? heavy : light;
  return new Promise((resolve, reject) => {
    if (batcher.waitingWeight >= MAX_WAITING_BYTES) reject(overloaded());
    else batcher.add({ drafts, claim, apiKeyId, requiredTenantId, weight, resolve, reject });
  });
}
