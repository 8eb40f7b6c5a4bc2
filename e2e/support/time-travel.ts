import { expect } from "vitest";
import { ringWorkers } from "@/lib/queue/dispatch/doorbell";
import { promote } from "@/lib/queue/dispatch/promote";
import { findExpired, reap } from "@/lib/queue/dispatch/reap";
import type { Installation } from "./installation";
import { query } from "./scenario";

// These move stored times instead of waiting, then do at once the chore that a worker would do on its next round.

async function wakeWorkers(app: Installation): Promise<void> {
  await promote(app.services.db.pool);
  ringWorkers(app.services);
}

/** Ages a delivery until its retry is due. */
export async function skipToRetry(app: Installation, deliveryId: string): Promise<void> {
  await query(
    app,
    `with aged as (
       update chasqui.delivery set first_attempt_at = first_attempt_at - (next_retry_at - now()), next_retry_at = now()
       where id = $1)
     update chasqui.later set due_at = now() - interval '1 second' where delivery_id = $1`,
    deliveryId,
  );
  await wakeWorkers(app);
}

export async function expireLeases(app: Installation): Promise<void> {
  await query(app, "update chasqui.lease set expires_at = now() - interval '1 second'");
}

/** Takes a delivery's claim from a live worker, as if that worker had frozen. */
export async function loseClaim(app: Installation, deliveryId: string, attempt: number): Promise<void> {
  const { pool } = app.services.db;
  // The worker may renew its lease between the two steps.
  await expect
    .poll(async () => {
      await expireLeases(app);
      await reap(pool, (await findExpired(pool)).attempts);
      return (await query(app, "select attempts from chasqui.delivery where id = $1", deliveryId))[0].attempts;
    })
    .toBe(attempt);
  await skipToRetry(app, deliveryId);
}

/** Makes an open circuit's next probe due, optionally as if it had been open for this long. */
export async function skipToProbe(app: Installation, endpointId: string, openFor?: string): Promise<void> {
  await query(
    app,
    `update chasqui.circuit set next_probe_at = now(), opened_at = coalesce(now() - $2::interval, opened_at)
     where endpoint_id = $1 and opened_at is not null`,
    endpointId,
    openFor,
  );
  await wakeWorkers(app);
}

/** Ends the wait that an endpoint's receiver asked for. */
export async function skipWait(app: Installation, endpointId: string): Promise<void> {
  await query(
    app,
    "update chasqui.circuit set wait_until = now() - interval '1 second' where endpoint_id = $1 and wait_until is not null",
    endpointId,
  );
  await wakeWorkers(app);
}

/** Makes an open circuit look for a new event to probe with. */
export async function skipToLook(app: Installation, endpointId: string): Promise<void> {
  await query(
    app,
    "update chasqui.circuit set next_look_at = now() - interval '1 second' where endpoint_id = $1",
    endpointId,
  );
  await wakeWorkers(app);
}
