import type { ActivationHistory } from "@/lib/contracts/endpoints/activation";
import type { Actor } from "@/lib/contracts/common/fields";
import type { PageQuery } from "@/lib/contracts/common/pages";
import type { Context } from "@/lib/domain/context";
import { createdWithin } from "@/lib/domain/deliveries/filters";
import { getEndpoint } from "@/lib/domain/endpoints/get";
import { byTime, paginateRows } from "@/lib/domain/pagination";
import type { ActivationWindow } from "@/lib/platform/database/generated/client";
import type { Transaction } from "@/lib/platform/database/connect";
import { databaseNow, onlyRow } from "@/lib/platform/database/sql";

/** Counts the events skipped since the last window to end by a time. */
async function skippedInGap(tx: Transaction, endpoint_id: string, until: Date): Promise<number> {
  const previous = await tx.activationWindow.findFirst({
    where: { endpoint_id, ended_at: { lte: until } },
    orderBy: { started_at: "desc" },
  });
  const rows = await tx.$queryRaw<{ count: number }[]>`
    select count(*)::int from chasqui.delivery d
    where endpoint_id = ${endpoint_id} and unusual_status = 'skipped' and reason = 'endpoint_inactive'
      and ${createdWithin(previous?.ended_at ?? undefined, until)}`;
  return onlyRow(rows).count;
}

export async function listWindows(context: Context, id: string, query: PageQuery): Promise<ActivationHistory> {
  const { prisma } = context.services.db;
  const { active } = await getEndpoint(context, id);
  const now = await databaseNow(prisma);
  const asStored = (row: ActivationWindow): ActivationWindow => row;
  const page = await paginateRows(context, query, byTime("started_at", "id"), asStored, (page, following) =>
    prisma.activationWindow.findMany({ ...page, where: { endpoint_id: id, ...following } }),
  );
  const data: ActivationHistory["data"] = [];
  for (const row of page.data) {
    data.push({
      id: row.id,
      endpoint_id: id,
      started_at: row.started_at.toISOString(),
      ended_at: row.ended_at?.toISOString() ?? null,
      opened_by: row.opened_by as Actor,
      opened_reason: row.opened_reason,
      closed_by: row.closed_by as Actor | null,
      closed_reason: row.closed_reason,
      skipped_before: row.started_at > now ? 0 : await skippedInGap(prisma, id, row.started_at),
    });
  }
  const justAfterNow = new Date(now.getTime() + 1);
  return { ...page, data, skipped_since: active ? 0 : await skippedInGap(prisma, id, justAfterNow) };
}
