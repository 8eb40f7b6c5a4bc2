import type { BulkReplay } from "@/lib/contracts/history/replays";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { lockEndpoint } from "@/lib/domain/endpoints/lock";
import { transact } from "@/lib/domain/transact";
import { getBulkReplay } from "./read-bulk";
import { cancelRunning } from "./stored";

/** Queues nothing more. The few deliveries that are queued already go out. */
export async function cancelBulkReplay(context: Context, id: string): Promise<BulkReplay> {
  const job = await getBulkReplay(context, id);
  if (job.status !== "running") return job;
  await transact(context.services, async (tx) => {
    const { now } = await lockEndpoint(tx, context, job.endpoint_id);
    if (!(await cancelRunning(tx, { id }, now))) return;
    await recordAudit(tx, context, "bulk_replay.cancelled", job, { endpoint_id: job.endpoint_id });
  });
  return getBulkReplay(context, id);
}
