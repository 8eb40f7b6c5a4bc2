import { Problem } from "@/lib/contracts/problems";
import { alertsNaming } from "@/lib/domain/alerts/naming";
import { holdAlerts } from "@/lib/domain/alerts/raise";
import { recordAudit } from "@/lib/domain/audit/record";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { erasePayload } from "@/lib/domain/events/erase-payload";
import { transact, transactBatch } from "@/lib/domain/transact";
import type { Transaction } from "@/lib/platform/database/connect";
import { databaseNow, run } from "@/lib/platform/database/sql";
import { outlastPublishes } from "@/lib/queue/enqueue";

const BATCH_SIZE = 2000;

/** An erasure that was cut short leaves some of these, and asking again finishes it. */
async function isPartlyErased(tx: Transaction, tenant_id: string): Promise<boolean> {
  const anyRow = { where: { tenant_id }, select: { tenant_id: true } };
  return Boolean(
    (await tx.event.findFirst(anyRow)) ??
    (await tx.idempotencyKey.findFirst(anyRow)) ??
    (await alertsNaming(tx, tenant_id))[0],
  );
}

/** Takes away everything through which the tenant is reached or reaches in. Its endpoints and keys go with its row. */
async function removeTenant(tx: Transaction, context: Context, tenant_id: string): Promise<void> {
  const ofTenant = { where: { tenant_id } };
  // Waits for a worker that is fanning some of them out, so it comes before any lock that the worker may need.
  const unsent = await tx.outbox.deleteMany(ofTenant);
  await holdAlerts(tx);
  // Waits for a fold that still sees the endpoints, and holds back the next until they are gone.
  await tx.$executeRaw`lock table chasqui.statistic in share row exclusive mode`;
  // Waits for an endpoint that is being created.
  await tx.$executeRaw`select from chasqui.tenant where id = ${tenant_id} for update`;
  // In the order that a publish locks the capped ones. It also waits for a replay that is being queued.
  const endpoints = await tx.$queryRaw<{ id: string }[]>`
    select id from chasqui.endpoint where tenant_id = ${tenant_id} order by id for update`;
  const { count } = await tx.tenant.deleteMany({ where: { id: tenant_id } });
  if (count + unsent.count === 0 && !(await isPartlyErased(tx, tenant_id))) throw new Problem("not_found");
  await tx.statistic.deleteMany({ where: { endpoint_id: { in: endpoints.map(({ id }) => id) } } });
  await tx.publishedType.deleteMany(ofTenant);
  await tx.auditEntry.deleteMany(ofTenant);
  await recordAudit(tx, context, { action: "tenant.erased", tenantId: null, targetId: tenant_id });
}

/** Deletes the tenant's next rows that were made before a time, and gives their ids. */
async function deleteBatch(
  tx: Transaction,
  table: "event" | "delivery",
  { tenantId, before, after }: { tenantId: string; before: Date; after: string },
): Promise<string[]> {
  const rows = await run<{ id: string }>(
    tx,
    `delete from chasqui.${table} where id = any(array(
       select id from chasqui.${table} where tenant_id = $1 and created_at <= $2::timestamptz and id > $3
       order by id limit ${BATCH_SIZE} for update))
     returning id`,
    tenantId,
    before,
    after,
  );
  const ids = rows.map(({ id }) => id).sort();
  if (table === "delivery") await run(tx, "delete from chasqui.attempt where delivery_id = any($1::text[])", ids);
  return ids;
}

/** Erases all of a tenant's data. An event published afterwards starts a new tenant of that id, and is kept. */
export async function eraseTenant(context: Context, tenantId: string): Promise<void> {
  const { services } = context;
  const { prisma, pool } = services.db;
  visibleTenant(context, tenantId);
  // A publish that is under way with one of its keys would bring the tenant back.
  await transact(services, (tx) => tx.apiKey.deleteMany({ where: { tenant_id: tenantId } }));
  await outlastPublishes(pool);
  await transact(services, (tx) => removeTenant(tx, context, tenantId));
  await outlastPublishes(pool);
  const now = await databaseNow(prisma);
  // A web server's clock may date rows ahead of the database's.
  const newest = await prisma.event.findFirst({
    where: { tenant_id: tenantId },
    orderBy: { id: "desc" },
    select: { created_at: true },
  });
  const before = new Date(Math.max(now.getTime(), newest?.created_at.getTime() ?? 0));
  await prisma.idempotencyKey.deleteMany({ where: { tenant_id: tenantId, created_at: { lte: before } } });
  for (const table of ["delivery", "event"] as const) {
    for (let after: string | undefined = ""; after !== undefined;) {
      const batch: Parameters<typeof deleteBatch>[2] = { tenantId, before, after };
      after = (await transactBatch(services, (tx) => deleteBatch(tx, table, batch))).at(-1);
    }
  }
  // In the order that a row moves between them, so that none slips past.
  for (const queue of ["later", "ready", "loss"]) {
    await run(
      prisma,
      `delete from chasqui.${queue} q
       where tenant_id = $1 and not exists (select from chasqui.endpoint e where e.id = q.endpoint_id)`,
      tenantId,
    );
  }
  for (const id of await alertsNaming(prisma, tenantId)) await erasePayload(context, id, "tenant.erased");
}
