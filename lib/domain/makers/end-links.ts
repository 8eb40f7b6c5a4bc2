import type { AuditAction } from "@/lib/contracts/access/audit";
import { recordAudits, type Deed } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import type { Transaction } from "@/lib/platform/database/connect";
import { sql, type Sql } from "@/lib/platform/database/sql";
import { holdMaker } from "./standing";

/** The audit log is the one record of who made a link. An entry lasts at least as long as what it is about. */
function madeBy(makerId: string, action: AuditAction): Sql {
  return sql`id in (select target_id from chasqui.audit_entry where action = ${action} and actor ->> 'id' = ${makerId})`;
}

/** Ends the portal links and invitations that an operator or a key has made, each with an audit entry that says why. */
export async function endLinksOf(
  tx: Transaction,
  context: Context,
  maker: { id: string; name: string },
  cause: "operator_removed" | "operator_demoted" | "key_revoked",
): Promise<void> {
  await holdMaker(tx, maker.id);
  const links = await tx.$queryRaw<{ id: string; tenant_id: string; name: string; scope: string }[]>`
    update chasqui.api_key set revoked_at = now()
    where revoked_at is null and expires_at > now() and ${madeBy(maker.id, "portal.opened")}
    returning id, tenant_id, name, scope::text`;
  const invitations = await tx.$queryRaw<{ id: string; email: string }[]>`
    delete from chasqui.operator_link where expires_at > now() and ${madeBy(maker.id, "operator.invited")}
    returning id, email`;
  const why = { cause, maker: maker.name, maker_id: maker.id };
  await recordAudits(tx, context, [
    ...links.map(({ name, scope, ...link }): Deed => ["api_key.revoked", link, { name, scope, ...why }]),
    ...invitations.map(({ id, email }): Deed => ["operator.invitation_withdrawn", id, { email, ...why }]),
  ]);
}
