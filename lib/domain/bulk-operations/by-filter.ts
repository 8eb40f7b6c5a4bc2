import type { BulkAction, StartBulkOperationInput } from "@/lib/contracts/history/bulk-operations";
import type { DeliveryFilters } from "@/lib/contracts/history/deliveries";
import { requirePermission, type Context } from "@/lib/domain/context";
import { conditionOf } from "@/lib/domain/deliveries/filters";
import { visibleFilters } from "@/lib/domain/deliveries/visible-filters";
import { emptyOutbox } from "@/lib/domain/outbox/empty";
import { payloadHolds } from "@/lib/domain/payload-match";
import type { Transaction } from "@/lib/platform/database/connect";
import { allOf, databaseNow, sql, type Sql } from "@/lib/platform/database/sql";
import { coveredByReplay } from "./covered";
import { judgeCancellations, judgeDeliveries, judgeReplays, judgeRetries, type Replaying } from "./judge";

/** The actions that keep deliveries from going out. */
export const STOPPING: BulkAction[] = ["cancel", "withdraw"];

/** Checks the caller's right to an action. An operator who stops deliveries also means those of events still in the outbox. */
export async function prepareFor(context: Context, action: BulkAction): Promise<void> {
  if (action === "withdraw") requirePermission(context, "withdraw");
  if (STOPPING.includes(action) && context.tenantId === null) await emptyOutbox(context.services);
}

/** Ticking a row asks for it, whatever it is. */
function askedFor({ ids, status, reason, trigger }: DeliveryFilters): Replaying["takes"] {
  const ticked = ids !== undefined;
  return {
    delivered: ticked || status?.includes("delivered"),
    cancelled:
      ticked || [...(status ?? []), ...(reason ?? [])].some((each) => each === "failed" || each === "cancelled"),
    tests: ticked || trigger?.includes("test"),
  };
}

interface Judgement {
  /** Narrowed to what the caller may see. */
  filter: DeliveryFilters;
  judged: Sql;
  now: Date;
}

export async function judgeFilter(
  tx: Transaction,
  context: Context,
  input: StartBulkOperationInput,
): Promise<Judgement> {
  const filter = await visibleFilters(context, input.filter, tx, ["filter"]);
  const now = await databaseNow(tx);
  const matching = allOf([
    conditionOf(filter),
    filter.replay_id && (await coveredByReplay(tx, context, filter.replay_id)),
    filter.q && payloadHolds(sql`d.event_id`, filter.q),
  ]);
  const takes = { ...askedFor(filter), skipped: input.outside_window };
  const judges = {
    retry: (): Sql => judgeRetries(matching, filter, now),
    cancel: (): Sql => judgeCancellations(matching),
    replay: (): Promise<Sql> => judgeReplays(tx, { matching, reach: filter, takes, now }),
    withdraw: (): Sql => judgeDeliveries("withdraw", matching),
  };
  return { filter, judged: await judges[input.action](), now };
}
