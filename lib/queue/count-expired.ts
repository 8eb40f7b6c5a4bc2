import type pg from "pg";
import { onlyRow } from "@/lib/platform/database/sql";
import { epochMs, LEASED_ATTEMPTS } from "./fragments";

interface Expired {
  attempts: number;
  /** Those of them whose result was never stored. */
  lost: number;
  /** Until another lease runs out, unless it is renewed; null when there is none. */
  next_in_ms: number | null;
}

/** Counts the attempts in expired leases. */
export async function countExpired(pool: pg.Pool): Promise<Expired> {
  const { rows } = await pool.query<Expired>(
    `select count(*)::int as attempts,
       count(*) filter (where (select attempts from chasqui.delivery where id = leased.delivery_id) = number - 1)::int as lost,
       (select ${epochMs("min(expires_at) - now()")} from chasqui.lease where expires_at >= now()) as next_in_ms
     from ${LEASED_ATTEMPTS} leased where expires_at < now()`,
  );
  return onlyRow(rows);
}
