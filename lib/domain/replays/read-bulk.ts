import type { Page, PageQuery } from "@/lib/contracts/common/pages";
import { found } from "@/lib/contracts/common/problems";
import type { BulkReplay } from "@/lib/contracts/history/replays";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { requireEndpointTenant } from "@/lib/domain/endpoints/get";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { presentBulkReplay } from "./stored";

export async function getBulkReplay(context: Context, id: string): Promise<BulkReplay> {
  const row = await context.services.db.prisma.bulkReplay.findFirst({
    where: { id, tenant_id: visibleTenant(context) },
    include: { replay: true },
  });
  return presentBulkReplay(found(row));
}

export async function listBulkReplays(
  context: Context,
  endpoint_id: string,
  query: PageQuery,
): Promise<Page<BulkReplay>> {
  await requireEndpointTenant(context, endpoint_id);
  return paginateRows(context, query, BY_ID, presentBulkReplay, (page, following) =>
    context.services.db.prisma.bulkReplay.findMany({
      ...page,
      where: { ...following, replay: { endpoint_id } },
      include: { replay: true },
    }),
  );
}
