import type { PublishedEvent } from "@/lib/contracts/history/events";
import { LIMITS } from "@/lib/contracts/common/limits";
import { overloaded } from "@/lib/contracts/common/problems";
import { Batcher } from "@/lib/platform/batcher";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import type { Publication } from "./draft";
import { storeIsolatingFaults } from "./isolate-faults";
import type { Waiting } from "./store-batch";

const COMMIT_BYTES = 4 * 1024 * 1024;
/** What an event costs a commit besides its payload, so that tiny ones fill it too. */
const EVENT_OVERHEAD_BYTES = 2048;
/** What may wait for a commit. The limit on requests' bytes misses batches of tiny events, which grow once parsed. */
const MAX_WAITING_BYTES = 32 * COMMIT_BYTES;

type Weighed = Waiting & { weight: number };

function createCommitter(services: Services): Batcher<Weighed> {
  const batcher: Batcher<Weighed> = new Batcher<Weighed>({
    capacity: COMMIT_BYTES,
    weigh: (waiting) => waiting.weight,
    run: (batch) =>
      storeIsolatingFaults(services, batch).catch((error: unknown) => {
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
  const { drafts, keyUse, apiKeyId, requiredTenantId } = publication;
  const weight = drafts.reduce((bytes, draft) => bytes + draft.payloadBytes + EVENT_OVERHEAD_BYTES, 0);
  const { light, heavy } = batchersOf(services);
  const batcher = weight > LIMITS.lightRequestBytes ? heavy : light;
  return new Promise((resolve, reject) => {
    if (batcher.waitingWeight >= MAX_WAITING_BYTES) reject(overloaded());
    else batcher.add({ drafts, keyUse, apiKeyId, requiredTenantId, weight, resolve, reject });
  });
}
