// The status of a delivery's last response is in one of two columns. `success_status` has that of a success other than
// 200, and no index: a change to an indexed value would cost each of them a new entry in every index of the table.
import type { DeliveryFilters, StatusOrClass } from "@/lib/contracts/history/deliveries";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, isOneOf, raw, sql, type Sql } from "@/lib/platform/database/sql";

/** The most deliveries that one page reads in order to pick the newest of several endpoints'. */
const MOST_MERGED = 10_000;

/** Of the delivery `d`. */
export const LAST_RESPONSE_STATUS = raw("coalesce(d.success_status, d.last_response_status)");

function rangeOf(status: StatusOrClass): [lowest: number, highest: number] {
  if (typeof status === "number") return [status, status];
  const lowest = Number.parseInt(status) * 100;
  return [lowest, lowest + 99];
}

/** A policy may take a redirect for a success. */
function mayBeOtherSuccess(status: StatusOrClass): boolean {
  const [lowest, highest] = rangeOf(status);
  return highest > 200 && lowest < 400;
}

/** The condition on deliveries `d`. */
export function answeredWith(status: StatusOrClass): Sql {
  const [lowest, highest] = rangeOf(status);
  const test = lowest === highest ? sql`= ${lowest}` : sql`between ${lowest} and ${highest}`;
  const usual = lowest === 200 ? sql`d.last_response_status ${test}` : sql`d.unusual_response_status ${test}`;
  return mayBeOtherSuccess(status) ? sql`(${usual} or d.success_status ${test})` : usual;
}

/** Puts in place of each class those of its statuses that may be in the history, at one look-up for each. */
export async function spellOutClasses(tx: Transaction, wanted: StatusOrClass[]): Promise<number[]> {
  if (wanted.every((status) => typeof status === "number")) return wanted;
  const known = await tx.$queryRaw<{ status: number }[]>`
    with recursive known(status) as (
      select 0
      union all
      select least(
        (select min(unusual_response_status) from chasqui.delivery where unusual_response_status > known.status),
        (select min(status) from chasqui.success_range where status > known.status))
      from known where status is not null
    )
    select status from known where status > 0 union select 200`;
  const ranges = wanted.map(rangeOf);
  return known
    .map(({ status }) => status)
    .filter((status) => ranges.some(([from, to]) => from <= status && status <= to));
}

/**
 * Stands in for the table of deliveries, with the newest that meet `condition` from each endpoint that has succeeded with
 * the filters' one status. Null when there is no such status, or so many endpoints have that the whole table soon fills a page.
 */
export async function newestAnsweredWith(
  tx: Transaction,
  { tenant_id, endpoint_id, response_status: [status, ...others] = [] }: DeliveryFilters,
  condition: Sql,
  limit: number,
): Promise<Sql | null> {
  if (typeof status !== "number" || others.length > 0 || !mayBeOtherSuccess(status)) return null;
  const ranges = sql`chasqui.success_range r where ${allOf([
    sql`r.status = ${status}`,
    endpoint_id && isOneOf("r.endpoint_id", endpoint_id),
    tenant_id && sql`r.endpoint_id in (select id from chasqui.endpoint where ${isOneOf("tenant_id", tenant_id)})`,
  ])}`;
  const tooMany = await tx.$queryRaw<unknown[]>`
    select true from ${ranges} offset ${Math.floor(MOST_MERGED / limit)} limit 1`;
  if (tooMany.length > 0) return null;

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
