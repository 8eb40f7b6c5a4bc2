import type { Transaction } from "@/lib/platform/database/connect";
import { sql } from "@/lib/platform/database/sql";

/** Keeping a routine costs nothing, and dropping one that is in use stops a process, so the wait is long. */
const KEPT_FOR = sql`interval '30 days'`;

/** Every version's, as `defineRoutine` makes them. That leaves out `chasqui.publish`, and any function of a user's. */
const INSTALLED = sql`
  select proname::text as name, oid::regprocedure::text as signature from pg_proc
  where pronamespace = 'chasqui'::regnamespace and proname ~ '_[0-9a-f]{8}$' and pg_has_role(proowner, 'usage')
    and 'plan_cache_mode=force_generic_plan' = any(proconfig)`;

/** One of the first release's workers has reported lately. */
export const FIRST_RELEASE_RUNS = sql`
  exists (select from chasqui.worker where not keeps_routines and seen_at > now() - interval '1 hour')`;

/**
 * The first release neither says which routines it needs nor replaces a missing one. It may be running if one of its
 * workers is, or if no process has spoken for a day, as after a rollback to it.
 */
const ANY_MAY_BE_NEEDED = sql`
  ${FIRST_RELEASE_RUNS} or (select max(needed_at) < now() - interval '1 day' from chasqui.routine)`;

/** Records that this version needs its routines, and drops those that no version has needed for a long time. */
export async function dropUnneededRoutines(tx: Transaction, needed: string[]): Promise<void> {
  // A routine that nobody has recorded starts its wait now. The hour spares most calls a write.
  await tx.$executeRaw`
    insert into chasqui.routine (name)
    select name from (${INSTALLED}) installed left join chasqui.routine using (name)
    where needed_at is null or (needed_at < now() - interval '1 hour' and (name = any(${needed}) or ${ANY_MAY_BE_NEEDED}))
    on conflict (name) do update set needed_at = excluded.needed_at`;
  const unneeded = await tx.$queryRaw<{ signature: string }[]>`
    with forgotten as (delete from chasqui.routine where needed_at < now() - ${KEPT_FOR} returning name)
    select signature from (${INSTALLED}) installed join forgotten using (name)`;
  for (const { signature } of unneeded) await tx.$executeRawUnsafe(`drop function ${signature}`);
}
