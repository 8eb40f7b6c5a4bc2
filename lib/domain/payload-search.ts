import { SEARCHED_PAYLOAD } from "./alerts/stored-urls";
import type { PageQuery, SearchPage } from "@/lib/contracts/common/pages";
import { allOf, onlyRow, sql, type Sql } from "@/lib/platform/database/sql";
import type { Context } from "./context";
import { EVENT_NOT_ERASED } from "./events/select";
import { BY_ID, paginate, readCursor, writeCursor } from "./pagination";
import { jsonHolds } from "./payload-match";

const TIME_LIMIT_MS = 2000;
const STEP_ROWS = 2000;
const STEP_BYTES = 16 * 1024 * 1024;

/** A list of events, or of what belongs to one event each. */
interface Searchable<Row, Item> {
  /** With the alias that the next three use. */
  table: Sql;
  id: Sql;
  /** Left out for the events themselves, whose alias must be `e`. That spares a look-up for each. */
  eventId?: Sql;
  matching: Sql;
  select: (condition: Sql, limit: number) => Promise<Row[]>;
  present: (row: Row) => Item;
}

interface Step {
  hits: string[];
  /** The last id looked at; null when there was none. */
  reached: string | null;
}

/** Looks through the next rows, but reads only so many bytes of their payloads. */
async function searchStep<Row, Item>(
  { services }: Context,
  { table, id, eventId, matching }: Searchable<Row, Item>,
  piece: string,
  after: string | undefined,
): Promise<Step> {
  const stored = sql`case when ${EVENT_NOT_ERASED} then ${SEARCHED_PAYLOAD} end as payload, payload_bytes`;
  const next = (columns: Sql): Sql => sql`
    select ${id} as id, ${columns} from ${table}
    where ${allOf([matching, after && sql`${id} < ${after}`])} order by ${id} desc limit ${STEP_ROWS}`;
  const withPayloads = eventId
    ? sql`select next.id, stored.* from (${next(sql`${eventId} as event_id`)}) next
        cross join lateral (select ${stored} from chasqui.event e where id = next.event_id limit 1) stored`
    : next(stored);
  return onlyRow(
    await services.db.prisma.$queryRaw<Step[]>`
      select coalesce(array_agg(id order by id desc) filter (where ${jsonHolds(sql`payload`, piece)}), '{}') as hits,
        min(id) as reached
      from (
        select id, payload, sum(payload_bytes) over (order by id desc rows unbounded preceding) - payload_bytes as bytes_before
        from (${withPayloads}) candidates
      ) weighed
      where bytes_before < ${STEP_BYTES}`,
  );
}

/** A page of the list. With `q`, of the rows whose payload holds it, as far as the time limit lets the search get. */
export async function listOrSearch<Row extends { id: string }, Item>(
  context: Context,
  query: PageQuery & { q?: string },
  list: Searchable<Row, Item>,
): Promise<SearchPage<Item>> {
  const { id, matching, select, present } = list;
  if (!query.q) {
    const fetch = (after: string | undefined, take: number): Promise<Row[]> =>
      select(allOf([matching, after && sql`${id} < ${after}`]), take);
    return paginate(context, query, BY_ID, fetch, present);
  }

  const deadline = performance.now() + TIME_LIMIT_MS;
  const hits: string[] = [];
  let reached: string | null | undefined = readCursor(context, query.cursor, BY_ID.place);
  do {
    const step: Step = await searchStep(context, list, query.q, reached);
    hits.push(...step.hits);
    reached = step.reached;
  } while (reached !== null && hits.length <= query.limit && performance.now() < deadline);

  const shown = hits.slice(0, query.limit);
  const resumeAfter = hits.length > shown.length ? shown.at(-1) : reached;
  return {
    data: (await select(sql`${id} = any(${shown})`, query.limit)).map(present),
    next_cursor: resumeAfter ? writeCursor(context, resumeAfter) : null,
    search_incomplete: reached !== null && shown.length < query.limit,
  };
}
