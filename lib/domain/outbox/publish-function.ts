import { PUBLISH_OPERATIONS } from "@/lib/domain/idempotency/keys";
import type { Transaction } from "@/lib/platform/database/connect";
import { ringForOutbox } from "@/lib/queue/dispatch/doorbell";
import { notErased } from "@/lib/queue/erased";
import { argumentChecks, RAISE_KEY_CONFLICT } from "./argument-checks";

const SIGNATURE = "chasqui.publish(text, text, anycompatible, text, text[], timestamptz)";

/**
 * The same layout as `newId`: a UUIDv7 in base 32, of which hex digits are a subset. After the milliseconds come the
 * version, the fraction of the millisecond, which keeps a transaction's events in order, and the variant. The rest is a
 * hash of the transaction and the microsecond: no two calls share those, and random bytes would cost a twentieth of a call.
 */
const MINT_ID = `
  for v_place in reverse 9..0 loop
    v_id := v_id || substr('0123456789abcdefghjkmnpqrstvwxyz', ((v_micros / 1000) >> (5 * v_place) & 31)::int + 1, 1);
  end loop;
  v_id := v_id || to_hex(${0xe00} + v_micros % 1000 / 4) || '8' || right(to_hex(hashint8extended(v_xid, v_micros) | (1::bigint << 62)), 12);`;

const ADD_TO_OUTBOX = `
  insert into chasqui.outbox (xid, event_id, tenant_id, type, channels, occurred_at, published_at, idempotency_key, payload)
  values (v_xid, v_id, v_tenant_id, v_type, v_channels, v_occurred_at, v_now, v_key, v_payload)`;

// The function must answer a repeat inside the caller's transaction, so it looks for the key's first use itself, and compares
// contents because SQL cannot make the fingerprint. It stores no key: `planCommit` decides that, when the event is fanned out.

/** An erased payload can no longer be compared. */
function hasSameContent(event: string): string {
  return `${event}.type = v_type and ${event}.channels = v_channels and coalesce(${event}.payload = v_payload, true)
    and (v_occurred_at is null or ${event}.occurred_at is not distinct from v_occurred_at)`;
}

function findUse(storedCondition: string): string {
  return `
    select id, same into v_first_id, v_same from (
      select e.id, ${hasSameContent("e")} as same
      from chasqui.idempotency_key k join chasqui.event e on e.id = k.result collate "C"
      where k.tenant_id = v_tenant_id and k.operation = '${PUBLISH_OPERATIONS.event}' and k.key = v_key and ${storedCondition}
      union all
      select o.event_id, ${hasSameContent("o")} from chasqui.outbox o
      where o.tenant_id = v_tenant_id and o.idempotency_key = v_key and o.event_id <> v_id
    ) uses limit 1;`;
}

// Only a key that seems used is checked against erasures, which would cost a new one a quarter more.
// Rolling the block back frees the tables that it read, so that a slow caller does not hold up their migration.
const FIND_FIRST_USE = `
  begin
    ${findUse("true")}
    if found then ${findUse(notErased("e.tenant_id", "e.id"))} end if;
    raise sqlstate 'CQ000';
  exception when sqlstate 'CQ000' then null;
  end;`;

// The insert comes first. It outwaits whoever is using the key or fanning it out, so the look afterwards misses neither,
// unless the caller's snapshot is held from earlier.
const ADD_UNLESS_REPEATED = `
  declare v_row tid; v_first_id text; v_same boolean;
  begin
    loop
      ${ADD_TO_OUTBOX} on conflict (tenant_id, idempotency_key) where idempotency_key is not null do nothing
      returning ctid into v_row;
      ${FIND_FIRST_USE}
      exit when v_row is not null or v_first_id is not null;
    end loop;
    if v_first_id is not null then
      if not v_same then ${RAISE_KEY_CONFLICT}; end if;
      delete from chasqui.outbox where ctid = v_row;
      return v_first_id;
    end if;
  end;`;

function bodyOf(maxPayloadBytes: number): string {
  return `
    #variable_conflict use_column
    declare
      v_tenant_id text collate "C" := tenant_id;
      v_type text collate "C" := type;
      v_key text collate "C" := idempotency_key;
      v_channels text[] collate "C" := coalesce(channels, '{}');
      v_occurred_at timestamptz := date_trunc('milliseconds', occurred_at);
      v_payload text collate "C";
      v_micros bigint := date_part('epoch', clock_timestamp()) * 1000000;
      v_xid bigint := pg_current_xact_id();
      v_now timestamptz := to_timestamp(v_micros / 1000 / 1000.0::float8);
      v_id text collate "C" := 'evt_';
    begin
      ${argumentChecks(maxPayloadBytes)}
      ${MINT_ID}
      if v_key is null then ${ADD_TO_OUTBOX}; else ${ADD_UNLESS_REPEATED} end if;
      ${ringForOutbox("v_micros / 1000")}
      return v_id;
    end`;
}

/** Replacing the function keeps the grants on it. `anycompatible` takes text, json and jsonb under a single grant. */
function definitionOf(body: string): string {
  return `
    create or replace function chasqui.publish(
      tenant_id text default null, type text default null, payload anycompatible default null::text,
      idempotency_key text default null, channels text[] default null, occurred_at timestamptz default null)
    returns text language plpgsql security definer
    set search_path = pg_catalog, pg_temp set enable_seqscan = off set enable_indexscan = on set enable_nestloop = on
    as $body$${body}$body$`;
}

/** Brings `chasqui.publish` in line with this version and its payload limit. */
export async function installPublishFunction(tx: Transaction, maxPayloadBytes: number): Promise<void> {
  const body = bodyOf(maxPayloadBytes);
  const [installed] = await tx.$queryRaw<{ body: string; open: boolean }[]>`
    select prosrc as body, has_function_privilege('public', oid, 'execute') as open
    from pg_proc where oid = to_regprocedure(${SIGNATURE})`;
  if (installed?.body !== body) await tx.$executeRawUnsafe(definitionOf(body));
  // Anyone may call a new function, or one restored without its privileges.
  if (installed?.open === false) return;
  await tx.$executeRawUnsafe(`revoke all on function ${SIGNATURE} from public`);
  await tx.$executeRaw`grant usage on schema chasqui to public`;
}
