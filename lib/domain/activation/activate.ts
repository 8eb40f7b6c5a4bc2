import type { ActivationChange } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { newId } from "@/lib/platform/ids";
import { changeWindows } from "./windows";

/** Opens a window, unless the endpoint is active at that time anyway. It replaces a scheduled activation. */
export function activateEndpoint(context: Context, id: string, input: ActivationChange): Promise<Endpoint> {
  return changeWindows(context, id, input.at, async (tx, { endpoint, at, current, next }) => {
    if (current && (current.ended_at === null || current.ended_at > at)) return;
    const opening = { started_at: at, opened_by: context.actor, opened_reason: input.reason ?? null, announced: false };
    if (next && (next.ended_at === null || next.ended_at > at)) {
      await tx.activationWindow.update({ where: { id: next.id }, data: opening });
    } else {
      if (next) await tx.activationWindow.delete({ where: { id: next.id } });
      const owners = { tenant_id: endpoint.tenant_id, endpoint_id: id };
      await tx.activationWindow.create({ data: { id: newId("win"), ...owners, ...opening } });
    }
    await recordAudit(tx, context, "endpoint.activated", endpoint, { reason: input.reason, at: at.toISOString() });
  });
}
