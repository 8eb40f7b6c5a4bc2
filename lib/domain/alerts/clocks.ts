import type { AlertType } from "@/lib/contracts/history/alerts";
import type { Transaction } from "@/lib/platform/database/connect";
import { sql, type Sql } from "@/lib/platform/database/sql";

/** Between two alerts of one type, or two mails of one type to a tenant. */
export const SECONDS_BETWEEN_NEWS = 60;

export async function windClock(tx: Transaction, name: string, seconds: number): Promise<void> {
  await tx.$executeRaw`
    insert into chasqui.alert_clock (name, next_at) values (${name}, now() + make_interval(secs => ${seconds}))
    on conflict (name) do update set next_at = excluded.next_at`;
}

export async function windTenantClocks(tx: Transaction, type: AlertType, tenantIds: string[]): Promise<void> {
  await tx.$executeRaw`
    insert into chasqui.alert_clock (name, tenant_id, next_at)
    select ${type}::text || ' ' || id, id, now() + make_interval(secs => ${SECONDS_BETWEEN_NEWS})
    from unnest(${tenantIds}::text[]) as id
    on conflict (name) do update set next_at = excluded.next_at`;
}

export function tenantMustWait(type: AlertType, tenantId: Sql): Sql {
  return sql`exists (select from chasqui.alert_clock where name = ${type}::text || ' ' || ${tenantId} and next_at > now())`;
}
