import { isDeepStrictEqual } from "node:util";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import type { Policy } from "@/lib/contracts/policies/policy";
import { transact } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { onlyRow, takeTurn } from "@/lib/platform/database/sql";
import type { Services } from "@/lib/platform/services";
import { applyPolicy } from "./apply";
import { policyColumns } from "./stored";

/** Raise it in each release that changes a built-in policy. An older process that restarts then leaves the change alone. */
export const POLICY_EDITION = 1;

async function storeBuiltInPolicy(tx: Transaction, name: string, policy: Policy): Promise<void> {
  const columns = policyColumns(policy);
  await tx.deliveryPolicy.createMany({ data: { name, built_in: true, ...columns }, skipDuplicates: true });
  // A user may have taken the name before it was built in. Their endpoints rely on their own fields.
  const row = await tx.deliveryPolicy.findFirst({ where: { name, built_in: true } });
  if (!row || isDeepStrictEqual(row, { ...row, ...columns })) return;
  // Waits for whoever is giving the policy to an endpoint, so that this endpoint's workers follow the change too.
  await tx.$executeRaw`select from chasqui.delivery_policy where name = ${name} for update`;
  await applyPolicy(tx, name, policy);
}

/** Makes the stored built-in policies this version's, unless a newer version has stored its own. */
export function storeBuiltInPolicies(services: Services): Promise<void> {
  return transact(services, async (tx) => {
    await takeTurn(tx, "prepare");
    const stored = onlyRow(
      await tx.$queryRaw<{ edition: number }[]>`select policy_edition as edition from chasqui.installation`,
    );
    if (stored.edition > POLICY_EDITION) return;
    for (const [name, policy] of Object.entries(BUILT_IN_POLICIES)) await storeBuiltInPolicy(tx, name, policy);
    await tx.$executeRaw`
      update chasqui.installation set policy_edition = ${POLICY_EDITION} where policy_edition < ${POLICY_EDITION}`;
  });
}
