import type { Actor } from "@/lib/contracts/common/fields";
import type { ScheduledChange } from "@/lib/contracts/endpoints/schedule";
import type { Transaction } from "@/lib/platform/database/connect";
import { Prisma, type ActivationWindow } from "@/lib/platform/database/generated/client";
import { newId } from "@/lib/platform/ids";

interface Replanning {
  endpoint: { id: string; tenant_id: string };
  /** Those that have not ended. */
  windows: ActivationWindow[];
  current: ActivationWindow | undefined;
  /** These two are for the changes that are new. One that was scheduled already keeps its own. */
  by: Actor;
  reason: string | null;
}

type Row = Prisma.ActivationWindowCreateManyInput;

function opening(
  { windows, by, reason }: Replanning,
  { at }: ScheduledChange,
): Pick<Row, "id" | "started_at" | "opened_by" | "opened_reason"> {
  const known = windows.find((window) => window.started_at.toISOString() === at);
  if (!known) return { id: newId("win"), started_at: at, opened_by: by, opened_reason: reason };
  return { id: known.id, started_at: at, opened_by: known.opened_by as Actor, opened_reason: known.opened_reason };
}

function closing(
  { windows, by, reason }: Replanning,
  change: ScheduledChange | undefined,
): Pick<Row, "ended_at" | "closed_by" | "closed_reason"> {
  if (!change) return { ended_at: null, closed_by: Prisma.DbNull, closed_reason: null };
  const known = windows.find((window) => window.ended_at?.toISOString() === change.at);
  if (!known) return { ended_at: change.at, closed_by: by, closed_reason: reason };
  return { ended_at: change.at, closed_by: known.closed_by as Actor, closed_reason: known.closed_reason };
}

/** Writes the changes to come as windows: the end of the current one, and then one for each activation. */
export async function storePlan(tx: Transaction, replanning: Replanning, plan: ScheduledChange[]): Promise<void> {
  const { endpoint, windows, current } = replanning;
  if (current) await tx.activationWindow.update({ where: { id: current.id }, data: closing(replanning, plan[0]) });
  const scheduledIds = windows.filter((window) => window !== current).map(({ id }) => id);
  await tx.activationWindow.deleteMany({ where: { id: { in: scheduledIds } } });
  const shared = { tenant_id: endpoint.tenant_id, endpoint_id: endpoint.id, announced: false };
  const data = plan.flatMap((change, place) =>
    change.action === "activate"
      ? { ...shared, ...opening(replanning, change), ...closing(replanning, plan[place + 1]) }
      : [],
  );
  await tx.activationWindow.createMany({ data });
}
