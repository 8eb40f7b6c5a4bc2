import type { Deployment } from "./deployment";

/** Writes pending deliveries for one endpoint straight into the tables: due now, or as retries a day away. */
export async function addPending(
  deployment: Deployment,
  endpointId: string,
  count: number,
  when: "due" | "later",
): Promise<void> {
  const queue =
    when === "due"
      ? "insert into chasqui.ready (endpoint_id, tenant_id, delivery_id, payload_bytes) select $1, tenant_id, 'dlv_' || suffix, 2 from made"
      : "insert into chasqui.later select due_at, 'dlv_' || suffix, tenant_id, $1, 2 from made";
  await deployment.query(
    `with made as materialized (
       select '00' || lpad(to_hex(n), 24, '0') as suffix, tenant_id, now() + interval '1 day' + n * interval '10 ms' as due_at
       from chasqui.endpoint, generate_series(1, $2::int) as n where id = $1
     ),
     events as (
       insert into chasqui.event (id, tenant_id, type, channels, occurred_at, created_at, payload_bytes, payload)
       select 'evt_' || suffix, tenant_id, 'backlog', '{}', now(), now(), 2, '{}' from made
     ),
     deliveries as (
       insert into chasqui.delivery (id, tenant_id, event_id, event_type, endpoint_id, generation, trigger, status, created_at, next_retry_at)
       select 'dlv_' || suffix, tenant_id, 'evt_' || suffix, 'backlog', $1, 1, 'automatic',
         ${when === "due" ? "'queued', now(), null" : "'retrying', now(), due_at"}
       from made
     )
     ${queue}`,
    [endpointId, count],
  );
  await deployment.query("vacuum analyze");
}
