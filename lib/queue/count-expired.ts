import type pg from "pg";
import { onlyRow } from "@/lib/platform/database/sql";
import { LEASED_ATTEMPTS } from "./fragments";

interface Expired {
  attempts: number;
  /** Those of them whose result was never stored. */
  lost: number;
}

/** Counts the attempts in expired leases. */
export async function countExpired(pool: pg.Pool): Promise<Expired> {
  const { rows } = await pool.query<Expired>(
    `select count(*)::int as attempts,
       count(*) filter (where (select attempts from chasqui.delivery where id = leased.delivery_id) = number - 1)::int as lost
     from ${LEASED_ATTEMPTS} leased where expires_at < now()`,
  );
  return onlyRow(rows);
}
