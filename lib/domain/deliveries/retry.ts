import { isPending, type Delivery, type EndpointRetry } from "@/lib/contracts/deliveries";
import { Problem, tryAgainIn } from "@/lib/contracts/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { lockEndpoint } from "@/lib/domain/endpoints/lock";
import { transact } from "@/lib/domain/transact";
import { databaseNow, sql, type Sql } from "@/lib/platform/database/sql";
import { ringWorkers } from "@/lib/queue/doorbell";
import { hastenRetries } from "@/lib/queue/hasten";
import { probeSoon, probeWith } from "@/lib/queue/probes";
import { getDelivery } from "./get";

const COOLDOWN_MS = 60_000;
const BATCH_SIZE = 1000;

function refuseTooSoon(retriedAt: Date | null, now: Date): void {
  const leftMs = retriedAt === null ? 0 : retriedAt.getTime() + COOLDOWN_MS - now.getTime();
  if (leftMs > 0) throw tryAgainIn("retry_cooldown", leftMs);
}

/** Makes a waiting retry due now, and lets it past an open circuit. Otherwise, one that is due already is left alone. */
export async function retryDelivery(context: Context, id: string): Promise<Delivery> {
  const delivery = await transact(context.services, async (tx) => {
    await getDelivery(context, id, tx);
    const [locked] = await tx.$queryRaw<{ retried_at: Date | null }[]>`
      select retried_at from chasqui.delivery where id = ${id} for no key update`;
    const { status, tenant_id, event_id, endpoint_id } = await getDelivery(context, id, tx);
    if (!isPending(status)) throw new Problem("delivery_not_pending");
    if (status === "held") throw new Problem("endpoint_inactive");
    const now = await databaseNow(tx);
    refuseTooSoon(locked?.retried_at ?? null, now);
    const { hastened } = await hastenRetries(tx, sql`d.id = ${id}`, 1);
    const probed = await probeWith(tx, { id, endpoint_id });
    if (hastened > 0 || probed) {
      await tx.delivery.updateMany({ where: { id }, data: { retried_at: now } });
      const details = { event_id, endpoint_id };
      await recordAudit(tx, context, { action: "delivery.retried", tenantId: tenant_id, targetId: id, details });
    }
    return getDelivery(context, id, tx);
  });
  ringWorkers(context.services);
  return delivery;
}

export async function retryEndpoint(context: Context, id: string): Promise<EndpointRetry> {
  const { services } = context;
  await transact(services, async (tx) => {
    const { endpoint, active, now } = await lockEndpoint(tx, context, id);
    if (!active) throw new Problem("endpoint_inactive");
    refuseTooSoon(endpoint.retried_at, now);
    await tx.endpoint.update({ where: { id }, data: { retried_at: now }, select: { id: true } });
    await recordAudit(tx, context, { action: "endpoint.retried", tenantId: endpoint.tenant_id, targetId: id });
  });
  const newest = await services.db.prisma.delivery.findFirst({
    where: { endpoint_id: id },
    orderBy: { id: "desc" },
    select: { id: true },
  });
  let retried = 0;
  // In the order of their ids, so that one which fails again meanwhile is not taken twice.
  for (let after: string | null = ""; after !== null;) {
    const rest: Sql = sql`d.endpoint_id = ${id} and d.id > ${after} and d.id <= ${newest?.id ?? ""}`;
    const { hastened, lastId } = await transact(services, (tx) => hastenRetries(tx, rest, BATCH_SIZE));
    ringWorkers(services);
    retried += hastened;
    after = lastId;
  }
  await probeSoon(services.db.prisma, id);
  return { retried };
}
