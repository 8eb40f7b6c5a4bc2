import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import { allOf, sql, type Sql } from "@/lib/platform/database/sql";
import type { Context } from "./context";
import { BY_ID, paginate, sqlOrder, writeCursor, type Order } from "./pagination";

/** How many rows one page looks through for a filter that has no index. */
export const SIFTED_ROWS = 50_000;

interface Sifted<Row, Item> {
  /** With the alias that the conditions use. */
  table: Sql;
  id: Sql;
  /** What an index finds, in the order of the ids. */
  indexed: Sql;
  /** What has to be checked row by row. */
  sieve: Sql | undefined;
  select: (condition: Sql, take: number) => Promise<Row[]>;
  present: (row: Row) => Item;
}

/** For a list with several items to an id. */
interface Places<Row, Place> {
  order: Order<Row, Place>;
  /** The condition on ids for what follows a place, and the further one on items. */
  following: (place: Place) => { ids: Sql; items?: Sql };
  /** The place that follows all of an id's items. */
  past: (id: string) => Place;
}

/** A page that is quick however rare its items are. It may be short, or empty, and still have a cursor. */
export async function siftBy<Row, Place, Item>(
  context: Context,
  query: ReversibleQuery,
  { table, id, indexed, sieve, select, present }: Sifted<Row, Item>,
  places: Places<NoInfer<Row>, Place>,
): Promise<Page<Item>> {
  const { direction, follows } = sqlOrder(query);
  let horizon: string | undefined;

  async function fetch(after: Place | undefined, take: number): Promise<Row[]> {
    const following = after === undefined ? undefined : places.following(after);
    const ahead = allOf([indexed, following?.ids]);
    if (sieve) {
      const [last] = await context.services.db.prisma.$queryRaw<{ id: string }[]>`
        select ${id} as id from ${table} where ${ahead} order by ${id} ${direction} offset ${SIFTED_ROWS - 1} limit 1`;
      horizon = last?.id;
    }
    return select(allOf([ahead, horizon && sql`not (${id} ${follows} ${horizon})`, sieve, following?.items]), take);
  }

  const page = await paginate(context, query, places.order, fetch, present);
  if (page.next_cursor !== null || horizon === undefined) return page;
  return { ...page, next_cursor: writeCursor(context, places.past(horizon)) };
}

/** `siftBy` for a list with one item to an id. */
export function sift<Row extends { id: string }, Item>(
  context: Context,
  query: ReversibleQuery,
  list: Sifted<Row, Item>,
): Promise<Page<Item>> {
  const following = (id: string): { ids: Sql } => ({ ids: sql`${list.id} ${sqlOrder(query).follows} ${id}` });
  return siftBy(context, query, list, { order: BY_ID, following, past: (id) => id });
}
