import type { DatabaseClient } from "@/lib/platform/database/client";
import { buildDeferredIndex } from "@/lib/platform/database/deferred-indexes";
import { withClient } from "@/lib/platform/database/with-client";
import type { Services } from "@/lib/platform/services";
import { startLoop, type Loop } from "@/worker/loop";

const PAUSE_MS = 60_000;

/** Builds the indexes that migrations have deferred, one at a time. */
export function startIndexBuilder({ db, log, settings }: Services): Loop {
  let building: DatabaseClient | undefined;
  let stopping = false;

  // A direct connection of its own: a build may take far longer than the pool lets a query, and cannot be in a transaction.
  const build = (): Promise<string | null> =>
    withClient(settings.directDatabaseUrl, async (client) =>
      stopping ? null : buildDeferredIndex((building = client)),
    );

  const loop = startLoop("index builder", log, async () => {
    if ((await db.prisma.deferredIndex.count()) === 0) return PAUSE_MS;
    const index = await build().catch((err: unknown) => {
      if (!stopping) log.warn({ err }, "Cannot build an index; it is tried again");
      return null;
    });
    // Two workers that begin at the same moment spoil each other's build, so each waits a while of its own.
    if (index === null) return PAUSE_MS * (0.5 + Math.random());
    log.info({ index }, "Built an index");
    return 0;
  });

  return {
    ...loop,
    stop(): Promise<void> {
      stopping = true;
      // PostgreSQL goes on with the build, and the next worker finds it done.
      building?.giveUp();
      return loop.stop();
    },
  };
}
