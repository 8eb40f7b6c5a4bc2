import { z } from "zod";
import { idSchema, timeInputSchema } from "@/lib/contracts/common/fields";
import type { Page, PageQuery, ReversibleQuery } from "@/lib/contracts/common/pages";
import { invalidField, Problem } from "@/lib/contracts/common/problems";
import { raw, type Sql } from "@/lib/platform/database/sql";
import type { Context } from "./context";

/** How a list is ordered: the values that place a row in it. */
export interface Order<Row, Place> {
  place: z.ZodType<Place>;
  placeOf(row: Row): unknown;
}

export const BY_ID: Order<{ id: string }, string> = { place: idSchema, placeOf: (row) => row.id };

/** For rows whose key says nothing of their time. */
export function byTime<Time extends string, Key extends string>(
  time: Time,
  key: Key,
): Order<Record<Time, Date | string> & Record<Key, string>, [Date, string]> {
  return { place: z.tuple([timeInputSchema, idSchema]), placeOf: (row) => [row[time], row[key]] };
}

/** The Prisma filter for what follows a place in the order `BY_ID`. */
export function idsBefore(id: string | undefined, reversed = false): { lt: string } | { gt: string } | undefined {
  if (id === undefined) return undefined;
  return reversed ? { gt: id } : { lt: id };
}

/** The Prisma filter for what follows a place in the order `byTime`. */
export function timeBefore(time: string, key: string, place: [Date, string] | undefined, reversed = false): object {
  const [ahead, behind] = reversed ? ["gte", "lte"] : ["lte", "gte"];
  return place ? { [time]: { [ahead]: place[0] }, NOT: { [time]: place[0], [key]: { [behind]: place[1] } } } : {};
}

/** The SQL for a list that is newest first: its sort, and the operator for what follows a place. */
export function sqlOrder({ reversed }: Pick<ReversibleQuery, "reversed">): { direction: Sql; follows: Sql } {
  return { direction: raw(reversed ? "asc" : "desc"), follows: raw(reversed ? ">" : "<") };
}

export function writeCursor(context: Context, place: unknown): string {
  return Buffer.from(JSON.stringify([context.tenantId, place])).toString("base64url");
}

export function readCursor<Place>(
  context: Context,
  cursor: string | undefined,
  schema: z.ZodType<Place>,
): Place | undefined {
  if (cursor === undefined) return undefined;
  let owner: string | null;
  let place: Place;
  try {
    const decoded: unknown = JSON.parse(Buffer.from(cursor, "base64url").toString());
    [owner, place] = z.tuple([z.string().nullable(), schema]).parse(decoded);
  } catch {
    throw invalidField(["cursor"], "cursor");
  }
  if (context.tenantId !== null && owner !== null && owner !== context.tenantId) throw new Problem("not_found");
  return place;
}

/** One page of a list. `fetch` returns up to `take` rows that come after a place, newest first. */
export async function paginate<Row, Place, Item>(
  context: Context,
  query: PageQuery,
  order: Order<NoInfer<Row>, Place>,
  fetch: (after: Place | undefined, take: number) => Promise<Row[]>,
  present: (row: Row) => Item,
): Promise<Page<Item>> {
  const rows = await fetch(readCursor(context, query.cursor, order.place), query.limit + 1);
  const last = rows.length > query.limit ? rows[query.limit - 1] : undefined;
  return {
    data: rows.slice(0, query.limit).map(present),
    next_cursor: last === undefined ? null : writeCursor(context, order.placeOf(last)),
  };
}

/** `paginate` for Prisma's rows in the order `BY_ID`. `find` adds `page` to its query, and `id` to its filter. */
export function paginateById<Row extends { id: string }, Item>(
  context: Context,
  query: PageQuery,
  present: (row: Row) => Item,
  find: (page: { orderBy: { id: "desc" }; take: number }, id: ReturnType<typeof idsBefore>) => Promise<Row[]>,
): Promise<Page<Item>> {
  const fetch = (after: string | undefined, take: number): Promise<Row[]> =>
    find({ orderBy: { id: "desc" }, take }, idsBefore(after));
  return paginate(context, query, BY_ID, fetch, present);
}
