import type { ActivationChange } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { changeWindows, closeWindows } from "./windows";

/** Now, it also calls off a scheduled activation. For later, it sets the end of the last window to start before then. */
export function deactivateEndpoint(context: Context, id: string, input: ActivationChange): Promise<Endpoint> {
  return changeWindows(context, id, input.at, async (tx, { endpoint, at, immediate, current, next }) => {
    const closing = { closed_by: context.actor, closed_reason: input.reason ?? null };
    const ending = next && (immediate || next.started_at < at) ? next : current;
    if (!ending) return;
    if (immediate) await closeWindows(tx, id, at, closing);
    else await tx.activationWindow.update({ where: { id: ending.id }, data: { ended_at: at, ...closing } });
    await recordAudit(tx, context, "endpoint.deactivated", endpoint, { reason: input.reason, at: at.toISOString() });
  });
}
