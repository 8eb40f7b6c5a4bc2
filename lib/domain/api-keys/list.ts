import type { ApiKey, ApiKeyQuery } from "@/lib/contracts/access/api-keys";
import type { Page } from "@/lib/contracts/common/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { keysMadeBy } from "@/lib/domain/makers/keys";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { ONLY_API_KEYS, presentApiKey } from "./stored";

export async function listApiKeys(context: Context, query: ApiKeyQuery): Promise<Page<ApiKey>> {
  const { prisma } = context.services.db;
  const matching = {
    ...ONLY_API_KEYS,
    ...(query.created_by && { id: { in: await keysMadeBy(prisma, query.created_by) } }),
    ...(query.revoked !== undefined && { revoked_at: query.revoked ? { not: null } : null }),
    tenant_id: visibleTenant(context, query.tenant_id),
  };
  return paginateRows(context, query, BY_ID, presentApiKey, (page, following) =>
    prisma.apiKey.findMany({ ...page, where: { ...matching, ...following } }),
  );
}
