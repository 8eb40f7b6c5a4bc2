import type pg from "pg";
import { LEASED_ATTEMPTS } from "./fragments";
import { settle } from "./settle";

interface ExpiredAttempt {
  lease_id: number;
  delivery_id: string;
  number: number;
  url: string;
  armed_at: Date;
}

/** Records the attempts of expired leases as `sent` and makes their deliveries due. Returns whether it found any. */
export async function reap(pool: pg.Pool): Promise<boolean> {
  const { rows } = await pool.query<ExpiredAttempt>(
    `select lease_id::float8, delivery_id, number, url, armed_at from ${LEASED_ATTEMPTS} leased where expires_at < now()`,
  );
  if (rows.length === 0) return false;
  // The fence passes over those that their worker had settled.
  await settle(
    pool,
    rows.map(({ delivery_id, number, url, armed_at }) => ({
      delivery_id,
      number,
      url,
      status: "sent",
      started_at: armed_at.toISOString(),
      retry_in_ms: 0,
    })),
    [...new Set(rows.map((row) => row.lease_id))],
  );
  return true;
}
