import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { attemptsOf, useInstallation } from "@/e2e/support/scenario";
import { expireLeases } from "@/e2e/support/time-travel";
import { openServices } from "@/lib/platform/services";
import { claim } from "@/lib/queue/dispatch/claim";
import { startReaper } from "@/worker/maintenance/reaper";

const app = await useInstallation({ worker: false });

/** A reaper alone, behind a link to the database, with a lease that has run out and a clock that can skip. */
async function reaperWithExpiredLease() {
  const { id, tenant_id } = await app.endpoint((await app.receiver()).url);
  const event = await app.publish(tenant_id);
  const ask = { turn: 1, endpoint_id: id, cursor: 0, count: 1, in_flight: 0, revision: null, byte_allowance: 0 };
  await claim(app.services.db.pool, [ask]);
  await expireLeases(app);

  const now = performance.now.bind(performance);
  let skippedMs = 0;
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + skippedMs);
  const link = await startDatabaseLink(app.databaseUrl);
  const services = openServices({ ...app.services.settings, databaseUrl: link.url }, app.services.log);
  const onReaped = vi.fn();
  const reaper = startReaper(services, onReaped);
  onTestFinished(async () => {
    await reaper.stop();
    await services.close();
    await link.cut();
    clock.mockRestore();
  });
  return { event, link, reaper, onReaped, pool: services.db.pool, skipALease: () => (skippedMs += 12_000) };
}

test("after each of several outages in a row, workers get time to renew their leases", async () => {
  const { event, link, reaper, onReaped, pool, skipALease } = await reaperWithExpiredLease();
  // The log itself would fold the repeats.
  const [failures, recoveries] = [vi.spyOn(app.services.log, "error"), vi.spyOn(app.services.log, "info")];
  await once(pool, "release");
  for (const outage of [1, 2, 3]) {
    await link.cut();
    reaper.nudge();
    await expect.poll(() => failures.mock.calls).toHaveLength(outage);
    skipALease();
    await link.restore();
    await expect.poll(() => recoveries.mock.calls).toHaveLength(outage);
    expect(onReaped).not.toHaveBeenCalled();
  }
  await expect.poll(() => onReaped.mock.calls).toHaveLength(1);
  expect(await attemptsOf(app, event)).toMatchObject([{ status: "sent" }, { status: "queued" }]);
});

test("a database that is always slow does not put reaping off for ever", async () => {
  const { reaper, onReaped, pool, skipALease } = await reaperWithExpiredLease();
  pool.on("release", () => {
    skipALease();
    reaper.nudge();
  });
  await expect.poll(() => onReaped.mock.calls).toHaveLength(1);
});
