import type { Transaction } from "@/lib/platform/database/connect";
import { sqlText } from "@/lib/queue/routines/sql-text";
import { FIRST_PARAMETERS, publishBody, publishDefinition, type KeyOperations } from "./publish-function";

const FIRST_ARGUMENTS = "text, text, anycompatible, text, text[], timestamptz";
const SIGNATURE = `chasqui.publish(${FIRST_ARGUMENTS}, text, jsonb)`;
const FIRST_SIGNATURE = `chasqui.publish(${FIRST_ARGUMENTS})`;

/**
 * The first release's function has fewer arguments, so it cannot be replaced in place, and no call could tell the two apart.
 * It hands its grants on and goes. A view or a function of the application's may depend on it, and then it stays under
 * another name and passes its calls on. The trigger `start_commits` keeps that release from bringing it back.
 */
const TAKE_OVER = sqlText`
  do $take_over$
  declare v_grant text;
  begin
    if to_regprocedure('${FIRST_SIGNATURE}') is null then return; end if;
    for v_grant in
      select format('grant execute on function ${SIGNATURE} to %s %s', grantee::regrole,
        case when is_grantable then 'with grant option' end)
      from pg_proc, aclexplode(proacl) where oid = to_regprocedure('${FIRST_SIGNATURE}') and grantee <> 0
    loop execute v_grant; end loop;
    begin
      drop function ${FIRST_SIGNATURE};
    exception when dependent_objects_still_exist then
      alter function ${FIRST_SIGNATURE} rename to publish_v1;
      create or replace function chasqui.publish_v1(${FIRST_PARAMETERS})
      returns text language sql as 'select chasqui.publish($1, $2, $3, $4, $5, $6)';
    end;
  end $take_over$`;

/** Brings `chasqui.publish` in line with this version and its payload limit. */
export async function installPublishFunction(
  tx: Transaction,
  maxBytes: number,
  operations: KeyOperations,
): Promise<void> {
  const body = publishBody(maxBytes, operations);
  const [installed] = await tx.$queryRaw<{ body: string; open: boolean }[]>`
    select prosrc as body, has_function_privilege('public', oid, 'execute') as open
    from pg_proc where oid = to_regprocedure(${SIGNATURE})`;
  if (installed?.body !== body) await tx.$executeRawUnsafe(publishDefinition(body));
  if (!installed) await tx.$executeRawUnsafe(TAKE_OVER);
  // Anyone may call a new function, or one restored without its privileges.
  if (installed?.open === false) return;
  await tx.$executeRawUnsafe(`revoke all on function ${SIGNATURE} from public`);
  await tx.$executeRaw`grant usage on schema chasqui to public`;
}
