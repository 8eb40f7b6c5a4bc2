import type { Transaction } from "@/lib/platform/database/connect";

/** The ids of the API keys that an operator or a key has made, and of those made with them in turn, revoked or not. */
export async function keysMadeBy(tx: Transaction, makerId: string): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    with recursive creation as materialized (
      select target_id as id, actor ->> 'id' as maker_id from chasqui.audit_entry where action = 'api_key.created'
    ),
    made as (
      select id from creation where maker_id = ${makerId}
      union
      select creation.id from creation join made on creation.maker_id = made.id
    )
    select id from made`;
  return rows.map(({ id }) => id);
}
