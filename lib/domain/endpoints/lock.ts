import type { Policy } from "@/lib/contracts/policies/policy";
import { found } from "@/lib/contracts/common/problems";
import type { Context } from "@/lib/domain/context";
import { holdPolicy } from "@/lib/domain/policies/stored";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Endpoint as EndpointRow } from "@/lib/platform/database/generated/client";
import { allOf, raw, sql } from "@/lib/platform/database/sql";
import { activeSince } from "@/lib/queue/fragments";

export interface LockedEndpoint {
  endpoint: EndpointRow & { policy: string };
  policy: Policy;
  /** On the database's clock, once the lock was granted. */
  now: Date;
  active: boolean;
}

/** The endpoint as it stands, for a caller who may see it. Null when there is none, or it is deleted. */
export async function readEndpoint(tx: Transaction, context: Context, id: string): Promise<LockedEndpoint | null> {
  const { tenantId } = context;
  const [row] = await tx.$queryRaw<(LockedEndpoint["endpoint"] & { now: Date; active: boolean })[]>`
    select e.*, now, ${raw(activeSince("e.id", "now"))} is not null as active
    from chasqui.endpoint e, date_trunc('milliseconds', statement_timestamp()) as now
    where ${allOf([sql`e.id = ${id} and e.deleted_at is null`, tenantId && sql`e.tenant_id = ${tenantId}`])}`;
  if (!row) return null;
  const { now, active, ...endpoint } = row;
  return { endpoint, now, active, policy: await holdPolicy(tx, endpoint.policy, "policy") };
}

/** Whatever changes an endpoint, or decides what it may be sent, does so under this lock, one at a time. */
export async function lockEndpoint(tx: Transaction, context: Context, id: string): Promise<LockedEndpoint> {
  // This also holds the policy first, in the order that a change of policy locks the two.
  found(await readEndpoint(tx, context, id));
  await tx.$executeRaw`select from chasqui.endpoint where id = ${id} for no key update`;
  return found(await readEndpoint(tx, context, id));
}
