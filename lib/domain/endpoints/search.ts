import type { Context } from "@/lib/domain/context";
import { seesUrlTokens } from "@/lib/domain/disclosure";
import { sqlOrder } from "@/lib/domain/pagination";
import { tenantsMatching } from "@/lib/domain/tenants/read";
import { contains } from "@/lib/domain/text-search";
import { allOf, sql, type Sql } from "@/lib/platform/database/sql";
import { maskUrl } from "@/lib/protocol/url-secrets";

const BATCH = 1000;

interface Listing {
  /** The condition on endpoints `ep`. */
  where: Sql;
  after: string | undefined;
  take: number;
  reversed: boolean | undefined;
}

interface Candidate {
  id: string;
  url: string;
  /** False if only its masked URL can tell. */
  certain: boolean;
}

function selectCandidates({ services }: Context, listing: Listing, certain: Sql): Promise<Candidate[]> {
  const { where, after, take } = listing;
  const { direction, follows } = sqlOrder(listing);
  return services.db.prisma.$queryRaw`
    select id, url, ${certain} as certain from chasqui.endpoint ep
    where ${allOf([where, after && sql`id ${follows} ${after}`])} order by id ${direction} limit ${take}`;
}

/**
 * The ids of a list's next endpoints that a search finds. It matches a URL as the caller sees it, or hits would spell out
 * a token letter by letter. For a masked URL, the database only narrows them down, by the text between masks.
 */
export async function findEndpointIds(context: Context, listing: Listing, search = ""): Promise<string[]> {
  const piece = search.trim();
  const inUrl = (text: string): Sql => contains(sql`ep.url`, text);
  const byOthers = sql`ep.id = ${piece} or ${contains(sql`coalesce(ep.uid, '')`, piece)}
    or ${contains(sql`ep.description`, piece)}
    or ep.tenant_id in (select id from chasqui.tenant t where ${tenantsMatching(piece)})`;
  if (piece === "" || seesUrlTokens(context)) {
    const where = allOf([listing.where, piece && sql`(${inUrl(piece)} or ${byOthers})`]);
    return (await selectCandidates(context, { ...listing, where }, sql`true`)).map(({ id }) => id);
  }

  const betweenMasks = allOf([...new Set(piece.split(/\*+/))].map(inUrl));
  const where = sql`${listing.where} and (${betweenMasks} or ${byOthers})`;
  const isFound = ({ url, certain }: Candidate): boolean =>
    certain || maskUrl(url).toLowerCase().includes(piece.toLowerCase());
  const ids: string[] = [];
  let { after } = listing;
  do {
    const rows = await selectCandidates(context, { ...listing, where, after, take: BATCH }, byOthers);
    ids.push(...rows.filter(isFound).map(({ id }) => id));
    after = rows[BATCH - 1]?.id;
  } while (after !== undefined && ids.length < listing.take);
  return ids.slice(0, listing.take);
}
