import type { NamedPolicy } from "@/lib/contracts/policies";
import type { Policy } from "@/lib/contracts/policy";
import { found, invalidField, Problem } from "@/lib/contracts/problems";
import type { Transaction } from "@/lib/platform/database/connect";
import type { DeliveryPolicy } from "@/lib/platform/database/generated/client";

export function policyColumns(policy: Policy): { definition: Policy; max_pending: number | null } {
  return { definition: policy, max_pending: policy.max_pending };
}

export function presentPolicy(row: DeliveryPolicy): NamedPolicy {
  return {
    name: row.name,
    extends: row.extends,
    built_in: row.built_in,
    ...(row.definition as Policy),
    created_at: row.created_at.toISOString(),
    updated_at: row.updated_at.toISOString(),
  };
}

/** The policy that a request's `field` names. It can neither change nor go until the transaction ends. */
export async function holdPolicy(tx: Transaction, name: string, field: string): Promise<Policy> {
  const [row] = await tx.$queryRaw<{ definition: Policy }[]>`
    select definition from chasqui.delivery_policy where name = ${name} for key share`;
  if (!row) throw invalidField([field], "unknown_policy", { name });
  return row.definition;
}

/** Waits for everything that holds the policy, in order to change or delete it. */
export async function lockCustomPolicy(tx: Transaction, name: string): Promise<Policy> {
  const [row] = await tx.$queryRaw<{ definition: Policy; built_in: boolean }[]>`
    select definition, built_in from chasqui.delivery_policy where name = ${name} for update`;
  if (row?.built_in) throw new Problem("policy_read_only", { name });
  return found(row).definition;
}
