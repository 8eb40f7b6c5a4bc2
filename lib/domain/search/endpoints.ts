import type { Match, SearchResult } from "@/lib/contracts/history/search";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { shownUrl } from "@/lib/domain/disclosure";
import { listEndpoints } from "@/lib/domain/endpoints/list";
import { findEndpointIds } from "@/lib/domain/endpoints/search";
import { tenantsMatching } from "@/lib/domain/tenants/read";
import { contains } from "@/lib/domain/text-search";
import { allOf, sql } from "@/lib/platform/database/sql";
import type { Wanted } from "./wanted";

/**
 * A URL as the caller would be shown it, and any other text as it is. So a whole URL from a ticket finds its endpoint
 * for someone who may not see its tokens, and finds the same whether those are right or wrong.
 */
function asShown(context: Context, text: string): string {
  if (!/^https?:\/\//i.test(text)) return text;
  // A user name and a password are stored apart from the URL.
  return shownUrl(context, text.replace(/(?<=^\w+:\/\/)[^/]*@/, ""));
}

/** Those with this very id, uid or URL, and then those that the list of endpoints would find. */
export async function findEndpoints(
  context: Context,
  { text, spellings, ids, limit }: Wanted,
): Promise<SearchResult[]> {
  const tenantId = visibleTenant(context);
  const visible = allOf([sql`ep.deleted_at is null`, tenantId && sql`ep.tenant_id = ${tenantId}`]);
  const piece = asShown(context, text);
  const listing = { where: visible, after: undefined, take: limit, reversed: false };
  const listed = await findEndpointIds(context, listing, piece);
  const exactly = sql`case when ep.id = any(${ids}) then 'id' when ep.uid = any(${spellings}) then 'uid'
    when ep.url = ${piece} then 'url' end`;
  // The URL is what is left, since testing the stored one could tell of its tokens.
  const partly = sql`case when ${contains(sql`coalesce(ep.uid, '')`, piece)} then 'uid'
    when ${contains(sql`ep.description`, piece)} then 'description'
    when exists (select from chasqui.tenant t where t.id = ep.tenant_id and ${tenantsMatching(piece)}) then 'tenant'
    else 'url' end`;
  const matches = await context.services.db.prisma.$queryRaw<(Match & { id: string })[]>`
    select id, coalesce(${exactly}, ${partly}) as matched, ${exactly} is not null as exact from chasqui.endpoint ep
    where ${visible} and (ep.id = any(${listed}) or ${exactly} is not null)
    order by exact desc, id desc limit ${limit}`;
  if (matches.length === 0) return [];
  const { data } = await listEndpoints(context, { ids: matches.map(({ id }) => id), limit });
  return matches.flatMap(({ id, ...match }) =>
    data.filter((item) => item.id === id).map((item): SearchResult => ({ kind: "endpoint", ...match, item })),
  );
}
