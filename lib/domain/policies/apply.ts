import type { Policy } from "@/lib/contracts/policies/policy";
import { clock } from "@/lib/platform/clock";
import type { Transaction } from "@/lib/platform/database/connect";
import type { DeliveryPolicy } from "@/lib/platform/database/generated/client";
import { closeCircuitsUnder } from "@/lib/queue/circuits/circuit";
import { FIRST_RELEASE_RUNS } from "@/lib/queue/routines/drop-routines";
import { policyColumns } from "./stored";

/** Replaces a policy's fields, and makes running workers follow them. The caller must have locked its row. */
export async function applyPolicy(tx: Transaction, name: string, policy: Policy): Promise<DeliveryPolicy> {
  const row = await tx.deliveryPolicy.update({
    where: { name },
    data: { ...policyColumns(policy), updated_at: clock.date() },
  });
  await tx.policyChanges.upsert({ where: { id: 1 }, create: { id: 1, count: 1 }, update: { count: { increment: 1 } } });
  // The first release's workers watch only the endpoints' own revisions. In the order of their ids, as a publish locks them.
  await tx.$executeRaw`
    update chasqui.endpoint set revision = revision + 1 where id = any(array(
      select id from chasqui.endpoint where policy = ${name} and ${FIRST_RELEASE_RUNS} order by id for no key update))`;
  if (!policy.adaptive) await closeCircuitsUnder(tx, name);
  return row;
}
