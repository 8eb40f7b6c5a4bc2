import { Problem } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { transact } from "@/lib/domain/transact";
import { lockCustomPolicy } from "./stored";

export function deletePolicy(context: Context, name: string): Promise<void> {
  return transact(context.services, async (tx) => {
    await lockCustomPolicy(tx, name);
    const count = await tx.endpoint.count({ where: { policy: name } });
    if (count > 0) throw new Problem("policy_in_use", { count });
    await tx.deliveryPolicy.delete({ where: { name } });
    await recordAudit(tx, context, "policy.deleted", name);
  });
}
