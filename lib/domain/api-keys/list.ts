import type { ApiKey, ApiKeyQuery } from "@/lib/contracts/api-keys";
import type { Page } from "@/lib/contracts/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { BY_ID, idsBefore, paginate } from "@/lib/domain/pagination";
import { ONLY_API_KEYS, presentApiKey } from "./stored";

export function listApiKeys(context: Context, query: ApiKeyQuery): Promise<Page<ApiKey>> {
  return paginate(
    context,
    query,
    BY_ID,
    (after, take) =>
      context.services.db.prisma.apiKey.findMany({
        where: { ...ONLY_API_KEYS, tenant_id: visibleTenant(context, query.tenant_id), id: idsBefore(after) },
        orderBy: { id: "desc" },
        take,
      }),
    presentApiKey,
  );
}
