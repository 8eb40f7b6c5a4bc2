import type pg from "pg";
import { lookUpByIndex } from "@/lib/queue/fragments";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { sqlText } from "@/lib/queue/routines/sql-text";

/** A lease, cut down to the attempts whose results are not stored yet. */
export interface OpenLease {
  id: number;
  delivery_ids: string[];
  numbers: number[];
  targets: number[];
}

export const renewRoutine = defineRoutine<"leases" | "lease_ms", never>({
  name: "renew",
  parameters: { leases: "json", lease_ms: "float8" },
  returns: "void",
  body: sqlText`
    begin
      update chasqui.lease l set expires_at = clock_timestamp() + p_lease_ms * interval '1 millisecond',
        delivery_ids = o.delivery_ids, numbers = o.numbers, targets = o.targets
      from json_to_recordset(p_leases) as o(id bigint, delivery_ids text[], numbers int[], targets int[])
      -- A locked lease is being deleted, and waiting for it could deadlock.
      cross join lateral (select id from chasqui.lease where id = o.id for update skip locked) free
      where ${lookUpByIndex("l.id", "free.id")};
    end`,
});

export async function renewLeases(pool: pg.Pool, leases: OpenLease[], leaseMs: number): Promise<void> {
  if (leases.length > 0) await renewRoutine.call(pool, { leases: JSON.stringify(leases), lease_ms: leaseMs });
}
