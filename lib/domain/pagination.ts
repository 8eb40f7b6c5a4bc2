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

/** An order of Prisma's rows: the columns that it sorts by, newest first, and the filter for what follows a place. */
interface RowOrder<Row, Place> extends Order<Row, Place> {
  columns: string[];
  following(place: Place, reversed?: boolean): object;
}

export const BY_ID: RowOrder<{ id: string }, string> = {
  place: idSchema,
  placeOf: (row) => row.id,
  columns: ["id"],
  following: (id, reversed) => ({ id: reversed ? { gt: id } : { lt: id } }),
};

/** For rows whose key says nothing of their time. */
export function byTime<Time extends string, Key extends string>(
  time: Time,
  key: Key,
): RowOrder<Record<Time, Date | string> & Record<Key, string>, [Date, string]> {
  return {
    place: z.tuple([timeInputSchema, idSchema]),
    placeOf: (row) => [row[time], row[key]],
    columns: [time, key],
    following([at, id], reversed): object {
      const [ahead, behind] = reversed ? ["gte", "lte"] : ["lte", "gte"];
      return { [time]: { [ahead]: at }, NOT: { [time]: at, [key]: { [behind]: id } } };
    },
  };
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

/** `paginate` for Prisma's rows. `find` adds `page` to its query, and `following` to its filter. */
export function paginateRows<Row, Place, Item>(
  context: Context,
  query: ReversibleQuery,
  order: RowOrder<NoInfer<Row>, Place>,
  present: (row: Row) => Item,
  find: (page: { orderBy: object[]; take: number }, following: { AND: object[] }) => Promise<Row[]>,
): Promise<Page<Item>> {
  const orderBy = order.columns.map((column) => ({ [column]: query.reversed ? "asc" : "desc" }));
  const fetch = (after: Place | undefined, take: number): Promise<Row[]> =>
    find({ orderBy, take }, { AND: after === undefined ? [] : [order.following(after, query.reversed)] });
  return paginate(context, query, order, fetch, present);
}
