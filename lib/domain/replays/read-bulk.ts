import type { Page, PageQuery } from "@/lib/contracts/common/pages";
import { found } from "@/lib/contracts/common/problems";
import type { BulkReplay, BulkReplayWithOutcome } from "@/lib/contracts/history/replays";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { requireEndpointTenant } from "@/lib/domain/endpoints/get";
import { BY_ID, paginateRows } from "@/lib/domain/pagination";
import { countOutcome } from "./outcome";
import { presentBulkReplay, type BulkReplayRow } from "./stored";

async function findBulkReplay(context: Context, id: string): Promise<BulkReplayRow> {
  const where = { id, tenant_id: visibleTenant(context) };
  return found(await context.services.db.prisma.bulkReplay.findFirst({ where, include: { replay: true } }));
}

export async function getBulkReplay(context: Context, id: string): Promise<BulkReplay> {
  return presentBulkReplay(await findBulkReplay(context, id));
}

export async function getBulkReplayWithOutcome(context: Context, id: string): Promise<BulkReplayWithOutcome> {
  const row = await findBulkReplay(context, id);
  return { ...presentBulkReplay(row), outcome: await countOutcome(context, row) };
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
