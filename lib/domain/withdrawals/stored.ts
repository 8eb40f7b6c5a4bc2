import type { Transaction } from "@/lib/platform/database/connect";
import { raw } from "@/lib/platform/database/sql";

/** The event of the delivery `d` is withdrawn. The first test is made once for a statement, and usually spares the look-up. */
export const IS_WITHDRAWN = raw(`((select min(event_id) from chasqui.withdrawal) is not null
  and (select true from chasqui.withdrawal where event_id = d.event_id limit 1) is not null)`);

/** Whatever withdraws an event, or undoes that, does so under this lock. Gives the ids of those that exist. */
export async function lockEvents(tx: Transaction, ids: string[]): Promise<string[]> {
  const rows = await tx.$queryRaw<{ id: string }[]>`
    select id from chasqui.event where id = any(${ids}) order by id for no key update`;
  return rows.map(({ id }) => id);
}
