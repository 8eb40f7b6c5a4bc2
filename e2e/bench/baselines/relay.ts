import type { Job, OpenQueue } from "./queue";
import { createPoster } from "./sender";

/** No queue at all: the web process sends each event as it comes, and stores nothing. It shows what HTTP alone costs in Node. */
export const openRelay: OpenQueue = async (pool) => {
  let poster: ReturnType<typeof createPoster> | undefined;
  async function addMany(jobs: Job[]): Promise<void> {
    // The endpoints are all there by the first event.
    const send = await (poster ??= createPoster(pool));
    for (const job of jobs) void send(job);
  }
  return { add: (job) => addMany([job]), addMany, work: async () => undefined };
};
