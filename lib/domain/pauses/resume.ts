import { found, Problem } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { databaseNow, sql } from "@/lib/platform/database/sql";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { wakeResumed } from "@/lib/queue/dispatch/wake-resumed";
import { auditDetails, concerning, lacksToResume, selectPauses } from "./stored";

/** Ends a pause. What another pause also covers stays held. */
export async function endPause(context: Context, id: string): Promise<void> {
  const { services } = context;
  const pause = await transact(services, async (tx) => {
    const row = found(
      (await selectPauses(tx, sql`p.id = ${id} and p.ended_at is null and ${concerning(context.tenantId)}`, 1))[0],
    );
    const permission = lacksToResume(context, row);
    if (permission) throw new Problem("forbidden", { permission });
    const { count } = await tx.pause.updateMany({
      where: { id, ended_at: null },
      data: { ended_at: await databaseNow(tx) },
    });
    if (count === 0) throw new Problem("not_found");
    await recordAudit(tx, context, "pause.ended", row, auditDetails(row));
    return row;
  });
  await wakeResumed(services.db.prisma, pause);
  ringWorkers(services);
}
