import { setTimeout } from "node:timers/promises";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Actor } from "@/lib/contracts/common/fields";
import type { GivenTime } from "@/lib/contracts/common/given-time";
import { invalidField } from "@/lib/contracts/common/problems";
import type { Context } from "@/lib/domain/context";
import { getEndpoint } from "@/lib/domain/endpoints/get";
import { lockEndpoint, type LockedEndpoint } from "@/lib/domain/endpoints/lock";
import { notEndedBy } from "@/lib/domain/endpoints/stored";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import type { ActivationWindow } from "@/lib/platform/database/generated/client";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { probeSoon } from "@/lib/queue/circuits/probes";
import { wakeEndpoint } from "@/lib/queue/dispatch/wake-endpoint";

/**
 * "Now" is this far ahead, and the call returns once it has come. The change has committed by then, so a publish that
 * races it lands on the side of the boundary that its own time says, and no publish waits for a lock.
 */
const LEAD_MS = 60;
/** A caller's own "now" is a little old when it arrives. */
const PAST_TOLERANCE_MS = 1000;

export interface Schedule {
  endpoint: LockedEndpoint["endpoint"];
  /** When the change takes effect. */
  at: Date;
  immediate: boolean;
  current: ActivationWindow | undefined;
  next: ActivationWindow | undefined;
}

/** Changes an endpoint's windows, of which at most two have not ended: the current one and a scheduled one. */
export async function changeWindows(
  context: Context,
  id: string,
  wanted: GivenTime | undefined,
  change: (tx: Transaction, schedule: Schedule) => Promise<void>,
): Promise<Endpoint> {
  const { services } = context;
  const endpoint = await transact(services, async (tx) => {
    const { endpoint, now } = await lockEndpoint(tx, context, id);
    if (wanted && wanted.last.getTime() < now.getTime() - PAST_TOLERANCE_MS) throw invalidField(["at"], "in_the_past");
    const soonest = new Date(now.getTime() + LEAD_MS);
    const at = wanted && wanted.first > soonest ? wanted.first : soonest;
    const windows = await tx.activationWindow.findMany({ where: { endpoint_id: id, ...notEndedBy(soonest) } });
    const current = windows.find((window) => window.started_at <= soonest);
    await change(tx, { endpoint, at, immediate: at === soonest, current, next: windows.find((w) => w !== current) });
    return endpoint;
  });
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
