/** Copies an endpoint, secret and window included, to new tenants named `<prefix>-<n>`. `{n}` in `url` is that number. */
export async function copyEndpoint(
  database: { query(sql: string, values: unknown[]): Promise<unknown> },
  id: string,
  prefix: string,
  count: number,
  url: string,
): Promise<void> {
  await database.query(
    `with copy as (select $2 || '-' || n as tenant_id, 'ep_' || $2 || n as id, n from generate_series(1, $3::int) as n),
     tenants as (insert into chasqui.tenant (id, name) select tenant_id, tenant_id from copy),
     endpoints as (
       insert into chasqui.endpoint (id, tenant_id, url, policy, max_concurrency)
       select copy.id, copy.tenant_id, replace($4, '{n}', n::text), policy, max_concurrency from copy, chasqui.endpoint e where e.id = $1
     ),
     secrets as (
       insert into chasqui.endpoint_secret (id, tenant_id, endpoint_id, sealed_value, signs_from)
       select copy.id, copy.tenant_id, copy.id, sealed_value, signs_from from copy, chasqui.endpoint_secret where endpoint_id = $1
     )
     insert into chasqui.activation_window (id, tenant_id, endpoint_id, started_at, opened_by)
     select copy.id, copy.tenant_id, copy.id, started_at, opened_by from copy, chasqui.activation_window where endpoint_id = $1`,
    [id, prefix, count, url],
  );
}
