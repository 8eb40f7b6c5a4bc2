import { expect, test } from "vitest";
import { query, useInstallation } from "@/e2e/support/scenario";
import { claim } from "@/lib/queue/dispatch/claim";
import { renewLeases } from "@/lib/queue/dispatch/leases";

const app = await useInstallation({ worker: false });
const { pool } = app.services.db;
const DAY_MS = 86_400_000;

async function askFor(events: number) {
  const { id, tenant_id } = await app.endpoint((await app.receiver()).url);
  for (let n = 0; n < events; n++) await app.publish(tenant_id);
  return { turn: 1, endpoint_id: id, cursor: 0, count: 10, in_flight: 0, revision: null, byte_allowance: 0 };
}

test.each([0, 1, 3])("a claim of %i deliveries has that many rows, and its summary", async (events) => {
  const claimed = await claim(pool, [await askFor(events)]);
  expect(claimed.rows.map(({ verdict }) => verdict)).toEqual(Array(events).fill("armed"));
  expect(claimed).toMatchObject({
    leaseId: events === 0 ? null : expect.any(Number),
    armedAt: expect.any(Number),
    configurations: [{ turn: 1 }],
    rests: [],
  });
});

test("a lease lasts as long as its claim or its last renewal asks", async () => {
  const { leaseId } = await claim(pool, [await askFor(1)], 2 * DAY_MS);
  const daysLeft =
    "select round(date_part('epoch', expires_at - now()) / 86400) as days from chasqui.lease where id = $1";
  expect(await query(app, daysLeft, leaseId)).toEqual([{ days: 2 }]);
  await renewLeases(pool, [{ id: Number(leaseId), delivery_ids: [], numbers: [], targets: [] }], 5 * DAY_MS);
  expect(await query(app, daysLeft, leaseId)).toEqual([{ days: 5 }]);
});
