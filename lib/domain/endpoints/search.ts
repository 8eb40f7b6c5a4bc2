import type { Context } from "@/lib/domain/context";
import { seesUrlTokens } from "@/lib/domain/disclosure";
import { BY_ID } from "@/lib/domain/pagination";
import { tenantsMatching } from "@/lib/domain/tenants/read";
import { containing } from "@/lib/domain/text-search";
import type { Prisma } from "@/lib/platform/database/generated/client";
import { maskUrl } from "@/lib/protocol/url-secrets";

const BATCH = 1000;

interface Listing {
  where: Prisma.EndpointWhereInput;
  orderBy: object[];
  take: number;
}

/** The first of a list whose masked URL holds the piece. The database narrows them down by the text between masks. */
async function idsByMaskedUrl(
  { services }: Context,
  listing: Listing,
  piece: string,
  reversed?: boolean,
): Promise<string[]> {
  const between = piece.split(/\*+/).map((text) => ({ url: containing(text) }));
  const wanted = piece.trim().toLowerCase();
  const ids: string[] = [];
  let last: string | undefined;
  do {
    const ahead = last === undefined ? {} : BY_ID.following(last, reversed);
    const rows: { id: string; url: string }[] = await services.db.prisma.endpoint.findMany({
      where: { AND: [listing.where, ahead, ...between] },
      select: { id: true, url: true },
      orderBy: listing.orderBy,
      take: BATCH,
    });
    ids.push(...rows.filter(({ url }) => maskUrl(url).toLowerCase().includes(wanted)).map(({ id }) => id));
    last = rows[BATCH - 1]?.id;
  } while (last !== undefined && ids.length < listing.take);
  return ids;
}

/** Narrows a list to a search. It matches a URL as the caller sees it, or hits would spell out a token letter by letter. */
export async function searching(
  context: Context,
  listing: Listing,
  piece: string,
  reversed?: boolean,
): Promise<Listing> {
  const byUrl = seesUrlTokens(context)
    ? { url: containing(piece) }
    : { id: { in: await idsByMaskedUrl(context, listing, piece, reversed) } };
  const OR = [byUrl, { description: containing(piece) }, { tenant: tenantsMatching(piece) }];
  return { ...listing, where: { ...listing.where, OR } };
}
