import { z } from "zod";
import { idSchema, timeInputSchema } from "@/lib/contracts/fields";
import type { Page, PageQuery } from "@/lib/contracts/pages";
import { invalidField, Problem } from "@/lib/contracts/problems";
import type { Context } from "./context";

/** How a list is ordered: the values that place a row in it. */
interface Order<Row, Place> {
  place: z.ZodType<Place>;
  placeOf(row: Row): unknown;
}

export const BY_ID: Order<{ id: string }, string> = { place: idSchema, placeOf: (row) => row.id };

/** For rows whose key was chosen by a person, and so says nothing of time. */
export function byCreation<Key extends string>(
  key: Key,
): Order<{ created_at: Date } & Record<Key, string>, [Date, string]> {
  return { place: z.tuple([timeInputSchema, idSchema]), placeOf: (row) => [row.created_at, row[key]] };
}

/** The Prisma filter for what follows a place in the order `BY_ID`. */
export function idsBefore(id: string | undefined): { lt: string } | undefined {
  return id === undefined ? undefined : { lt: id };
}

/** The Prisma filter for what follows a place in the order `byCreation`. */
export function createdBefore(key: string, place: [Date, string] | undefined): object {
  if (!place) return {};
  const [time, value] = place;
  return { created_at: { lte: time }, NOT: { created_at: time, [key]: { gte: value } } };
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
