import { Batcher } from "@/lib/platform/batcher";
import type { ApiKey } from "@/lib/platform/database/generated/client";
import { sharedPerProcess, type Services } from "@/lib/platform/services";

interface LookUp {
  hash: string;
  resolve(key: ApiKey | undefined): void;
  reject(error: unknown): void;
}

const batcherOf = sharedPerProcess(({ db }) => {
  const batcher: Batcher<LookUp> = new Batcher<LookUp>({
    capacity: 1000,
    async run(batch): Promise<void> {
      try {
        const keys = await db.prisma.apiKey.findMany({ where: { hash: { in: batch.map(({ hash }) => hash) } } });
        const byHash = new Map(keys.map((key) => [key.hash, key]));
        for (const lookUp of batch) lookUp.resolve(byHash.get(lookUp.hash));
      } catch (error) {
        for (const lookUp of [...batch, ...batcher.takeWaiting()]) lookUp.reject(error);
      }
    },
  });
  return batcher;
});

/** Look-ups share one query at a time. They come before a caller is known, so no share keeps a flood of them from the pool. */
export function findKeyByHash(services: Services, hash: string): Promise<ApiKey | undefined> {
  return new Promise((resolve, reject) => batcherOf(services).add({ hash, resolve, reject }));
}
