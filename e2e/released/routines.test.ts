import { expect, onTestFinished, test, vi } from "vitest";
import type { Installation } from "@/e2e/support/installation";
import { EVENTS, installationForTest, query, sampleEvent } from "@/e2e/support/scenario";
import { keepRoutines } from "@/lib/domain/installation/keep-routines";
import { prepareInstallation } from "@/lib/domain/installation/prepare";
import { enqueueRoutine } from "@/lib/queue/publishing/enqueue-routine";
import { defineRoutine } from "@/lib/queue/routines/routine";
import { upgrade } from "./upgrade";

const other = defineRoutine({ name: "claim", parameters: { of: "text[]" }, returns: "void", body: "begin end" });

async function functionsIn(app: Installation): Promise<string[]> {
  const rows = await query(app, "select proname from pg_proc where pronamespace = 'chasqui'::regnamespace order by 1");
  return rows.map(({ proname }) => proname);
}

/** Lets the time pass with this version running throughout. A process says what it needs at least once a day. */
async function runFor(app: Installation, days: number) {
  for (let passed = 0; passed < days; passed += 0.8) {
    await query(app, "update chasqui.routine set needed_at = needed_at - interval '0.8 days'");
    await prepareInstallation(app.services);
  }
}

async function besideAnotherVersion() {
  const app = await installationForTest({ worker: false });
  const own = await functionsIn(app);
  await query(app, other.definition);
  await prepareInstallation(app.services);
  return { app, own };
}

test("another version's routine is dropped 30 days after it was last needed, and no other function is", async () => {
  const { app, own } = await besideAnotherVersion();
  await query(app, "create function chasqui.report_20270101() returns int return 1");
  app.startWorker();
  await expect.poll(() => query(app, "select from chasqui.worker")).toHaveLength(1);
  await runFor(app, 29);
  expect(await functionsIn(app)).toContain(other.name);
  await runFor(app, 1);
  expect(await functionsIn(app)).toEqual([...own, "report_20270101"].sort());
  expect(await query(app, "select from chasqui.routine where name = $1", other.name)).toEqual([]);
});

test("the first release's routines stay while one of its workers runs, and then go", async () => {
  const today = await functionsIn(await installationForTest({ worker: false }));
  const { app } = await upgrade("3a5735e");
  await query(app, other.definition);
  const both = await functionsIn(app);
  await runFor(app, 31);
  expect(await functionsIn(app)).toEqual(both);

  await query(app, "update chasqui.worker set seen_at = now() - interval '2 hours'");
  await runFor(app, 31);
  expect(await functionsIn(app)).toEqual(today);
});

test("an upgrade after a long rollback drops nothing that the older version may be using", async () => {
  const { app } = await besideAnotherVersion();
  await query(app, "update chasqui.routine set needed_at = needed_at - interval '90 days'");
  await prepareInstallation(app.services);
  await runFor(app, 1);
  expect(await functionsIn(app)).toContain(other.name);
});

test("a running process keeps saying what it needs, and gets back a routine that was dropped while it was away", async () => {
  const app = await installationForTest({ worker: false });
  await query(app, "update chasqui.routine set needed_at = now() - interval '2 hours'");
  await query(app, `drop function chasqui.${enqueueRoutine.name}`);
  const publish = async () => (await app.api.send("POST", EVENTS, sampleEvent("acme"))).status;
  expect(await publish()).toBe(500);

  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const keeping = keepRoutines(app.services);
  vi.advanceTimersByTime(10 * 60_000);
  keeping.stop();
  vi.useRealTimers();

  await expect.poll(publish).toBe(202);
  expect(await query(app, "select from chasqui.routine where needed_at < now() - interval '1 hour'")).toEqual([]);
});
