// The status of a delivery's last response is in one of two columns. `success_status` has that of a success other than
// 200, and no index: a change to an indexed value would cost each of them a new entry in every index of the table.
import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, raw, sql, type Sql } from "@/lib/platform/database/sql";

/** The most deliveries that one page reads in order to pick the newest of several endpoints'. */
const MOST_MERGED = 10_000;

/** Of the delivery `d`. */
export const LAST_RESPONSE_STATUS = raw("coalesce(d.success_status, d.last_response_status)");

/** A policy may take a redirect for a success. */
export function mayBeOtherSuccess(status: number | undefined): status is number {
  return status !== undefined && status > 200 && status < 400;
}

/** The condition on deliveries `d`. */
export function answeredWith(status: number): Sql {
  if (status === 200) return sql`d.last_response_status = 200`;
  const unusual = sql`d.unusual_response_status = ${status}`;
  return mayBeOtherSuccess(status) ? sql`(${unusual} or d.success_status = ${status})` : unusual;
}

/**
 * Stands in for the table of deliveries, with the newest that meet `condition` from each endpoint that has succeeded with
 * the status. Null when so many endpoints have that the whole table soon fills a page.
 */
export async function newestAnsweredWith(
  tx: Transaction,
  status: number,
  { tenant_id, endpoint_id }: DeliveryFilters,
  condition: Sql,
  limit: number,
): Promise<Sql | null> {
  const ranges = sql`chasqui.success_range r where ${allOf([
    sql`r.status = ${status}`,
    endpoint_id && sql`r.endpoint_id = ${endpoint_id}`,
    tenant_id && sql`r.endpoint_id in (select id from chasqui.endpoint where tenant_id = ${tenant_id})`,
  ])}`;
  const tooMany = await tx.$queryRaw<unknown[]>`
    select true from ${ranges} offset ${Math.floor(MOST_MERGED / limit)} limit 1`;
  if (tooMany.length > 0) return null;

  // For few rows, the planner would sooner read all of an endpoint's and sort them.
  await tx.$executeRaw`set local enable_bitmapscan = off`;
  const newest = (narrowed: Sql): Sql =>
    sql`(select * from chasqui.delivery d where ${narrowed} and ${condition} order by d.id desc limit ${limit})`;
  return sql`(
    ${newest(sql`d.unusual_response_status = ${status}`)}
    union all
    select d.* from (select * from ${ranges}) r cross join lateral ${newest(sql`
      d.endpoint_id = r.endpoint_id and d.id >= r.from_id and d.id < r.below_id and d.success_status = r.status`)} d)`;
}

/** For after an erasure, which is what removes an endpoint's row. */
export async function forgetErasedRanges(tx: Transaction): Promise<void> {
  await tx.$executeRaw`
    delete from chasqui.success_range r where not exists (select from chasqui.endpoint where id = r.endpoint_id)`;
}
