import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { Prisma } from "@/lib/platform/database/generated/client";
import { changeWindows } from "./windows";

/** Calls off every scheduled activation and deactivation, so that the endpoint stays as it is. */
export function unscheduleEndpoint(context: Context, id: string): Promise<Endpoint> {
  return changeWindows(context, id, undefined, async (tx, { endpoint, current, next }) => {
    if (!next && !current?.ended_at) return;
    if (next) await tx.activationWindow.delete({ where: { id: next.id } });
    if (current) {
      const data = { ended_at: null, closed_by: Prisma.DbNull, closed_reason: null };
      await tx.activationWindow.update({ where: { id: current.id }, data });
    }
    await recordAudit(tx, context, "endpoint.unscheduled", endpoint);
  });
}
