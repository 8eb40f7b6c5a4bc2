import { setTimeout } from "node:timers/promises";
import type { AuditAction } from "@/lib/contracts/access/audit";
import { LIMITS } from "@/lib/contracts/common/limits";
import type { ActivationChange } from "@/lib/contracts/endpoints/activation";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Actor } from "@/lib/contracts/common/fields";
import { invalidField } from "@/lib/contracts/common/problems";
import {
  changesNothing,
  type ScheduledChange,
  type Timetable,
  type WantedChange,
} from "@/lib/contracts/endpoints/schedule";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { getEndpoint } from "@/lib/domain/endpoints/get";
import { lockEndpoint } from "@/lib/domain/endpoints/lock";
import { notEndedBy } from "@/lib/domain/endpoints/stored";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { probeSoon } from "@/lib/queue/circuits/probes";
import { wakeEndpoint } from "@/lib/queue/dispatch/wake-endpoint";
import { presentSchedule } from "./present-schedule";
import { storePlan } from "./store-plan";

/**
 * "Now" is this far ahead, and the call returns once it has come. The change has committed by then, so a publish that
 * races it lands on the side of the boundary that its own time says, and no publish waits for a lock.
 */
const LEAD_MS = 60;
/** A caller's own "now" is a little old when it arrives. */
const PAST_TOLERANCE_MS = 1000;

type Planner = (
  timetable: Timetable,
  when: Pick<WantedChange, "at" | "immediate">,
) => { plan: ScheduledChange[]; audit: [action: AuditAction, details: Record<string, string | undefined>] };

/** Plans an endpoint's changes to come anew, under its lock. A plan that changes nothing is not stored or audited. */
export async function changeWindows(
  context: Context,
  id: string,
  { at: wanted, reason }: ActivationChange,
  planner: Planner,
): Promise<Endpoint> {
  const { services } = context;
  const endpoint = await transact(services, async (tx) => {
    const { endpoint, now } = await lockEndpoint(tx, context, id);
    if (wanted && wanted.last.getTime() < now.getTime() - PAST_TOLERANCE_MS) throw invalidField(["at"], "in_the_past");
    const soonest = new Date(now.getTime() + LEAD_MS);
    const at = wanted && wanted.first > soonest ? wanted.first : soonest;
    const windows = await tx.activationWindow.findMany({
      where: { endpoint_id: id, ...notEndedBy(soonest) },
      orderBy: { started_at: "asc" },
    });
    const current = windows.find((window) => window.started_at <= soonest);
    const timetable = { active: current !== undefined, schedule: presentSchedule(windows, soonest) };
    const { plan, audit } = planner(timetable, { at: at.toISOString(), immediate: at === soonest });
    if (changesNothing(timetable, plan)) return endpoint;
    if (plan.length > LIMITS.scheduledChanges) {
      throw invalidField([], "too_many_scheduled", { limit: LIMITS.scheduledChanges });
    }
    await storePlan(tx, { endpoint, windows, current, by: context.actor, reason: reason ?? null }, plan);
    await recordAudit(tx, context, audit[0], endpoint, audit[1]);
    return endpoint;
  });
  context.leaveSeat?.();
  await setTimeout(LEAD_MS + 1);
  // The promoter would announce a window that has opened too, but up to a second later.
  await wakeEndpoint(services.db.prisma, endpoint);
  await probeSoon(services.db.prisma, id);
  ringWorkers(services);
  return getEndpoint(context, id);
}

/** Ends the window that is open at a time, and drops any that would start from then on. */
export async function closeWindows(
  tx: Transaction,
  endpoint_id: string,
  at: Date,
  closing: { closed_by: Actor; closed_reason: string | null },
): Promise<void> {
  await tx.activationWindow.deleteMany({ where: { endpoint_id, started_at: { gte: at } } });
  await tx.activationWindow.updateMany({
    where: { endpoint_id, ...notEndedBy(at) },
    data: { ended_at: at, ...closing },
  });
}
