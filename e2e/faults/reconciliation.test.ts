import pg from "pg";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { query, times, useInstallation } from "@/e2e/support/scenario";
import { Journal } from "./journal";
import { addEndpoints, RECEIVERS, TENANTS } from "./layout";
import { publishSteadily, type Acceptance } from "./publisher";
import { startAilingReceiver, type Receipt } from "./receiver";
import { reconcile, type Check } from "./reconciliation";
import { loadRecords } from "./records";
import { isLate, measureResumptions } from "./resumption";

const app = await useInstallation();
const client = new pg.Client(app.databaseUrl);

// A run with no fault. Each test falsifies its records in a transaction that is rolled back.
beforeAll(async () => {
  const [acceptances, receipts] = [new Journal<Acceptance>(), new Journal<Receipt>()];
  const receiver = await startAilingReceiver(receipts);
  const receiverUrls = times(RECEIVERS, () => receiver.url);
  const endpoints = await addEndpoints(app.api, receiverUrls, 1000);
  const goesOn = (published: number) => published < TENANTS;
  await publishSteadily({ webUrls: [app.url], apiKey: ADMIN_KEY, perSecond: 1000, acceptances, goesOn });
  await vi.waitUntil(async () => (await query(app, "select from chasqui.attempt")).length === endpoints.length, 60_000);
  await app.stopWorkers();
  await receiver.close();

  await client.connect();
  await loadRecords(client, { endpoints, incidents: [], acceptances: acceptances.pages(), receipts: receipts.pages() });
  await client.query("create temporary table victim as select * from attempts where path = '/0'");
});
afterAll(() => client.end());
beforeEach(() => client.query("begin"));
afterEach(() => client.query("rollback"));

const EVENT = "(select event_id from victim)";
const DELIVERY = "(select delivery_id from victim)";
const RECEIPT = "path = '/0'";

/** Times are from the victim's attempt. */
function incident(kind: string, fromMs: number, toMs: number, target = 0) {
  return `insert into incidents select '${kind}', ${target}, at + ${fromMs}, at + ${toMs} from victim;`;
}

function anotherRequest(outcome: Receipt["outcome"], afterMs = 0) {
  return `insert into receipts select event_id, path, body, at + ${afterMs}, '${outcome}' from receipts where ${RECEIPT} limit 1;`;
}

/** Makes the victim's attempt end otherwise, and a second one succeed. */
function firstAttempt(status: string, error: string | null = null, retriedAfterMs = 0) {
  return `
    insert into chasqui.attempt (delivery_id, number, tenant_id, status, url, started_at)
    select delivery_id, 2, tenant_id, status, url, started_at + interval '${retriedAfterMs} ms'
    from chasqui.attempt where delivery_id = ${DELIVERY};
    update chasqui.attempt set status = '${status}', error = ${error && `'${error}'`} where delivery_id = ${DELIVERY} and number = 1;
    update chasqui.delivery set attempts = 2 where id = ${DELIVERY};`;
}

async function failedChecks(falsification: string) {
  await client.query(falsification);
  return (await reconcile(client)).discrepancies.map(({ check }) => check);
}

const FALSIFICATIONS: Record<Check, string> = {
  "accepted, but not stored": `delete from chasqui.event where id = ${EVENT}`,
  "stored, but never accepted": `delete from acceptances where event_id = ${EVENT}`,
  "one key, several events": "update acceptances set key = 'key-1' where key = 'key-2'",
  "stored without its key": "delete from chasqui.idempotency_key where key = 'key-1'",
  "not one delivery for each event and endpoint": `delete from chasqui.delivery where id = ${DELIVERY}`,
  "never acknowledged by its receiver": `update receipts set outcome = 'failed' where ${RECEIPT}`,
  "received, but not as published": `update receipts set body = '{}' where ${RECEIPT}`,
  "not delivered in the log": `update chasqui.delivery set status = 'retrying' where id = ${DELIVERY}`,
  "left in the queue": `insert into chasqui.later select now(), delivery_id, '', '', 0 from victim`,
  "attempts not numbered from 1 to the one acknowledged": `${firstAttempt("failed")}
    delete from chasqui.attempt where delivery_id = ${DELIVERY} and number = 1`,
  "repeated with no attempt left at sent": anotherRequest("acknowledged"),
  "more requests than attempts": anotherRequest("failed"),
  "failed through no fault of the receiver": firstAttempt("failed", "timeout"),
  "failed TLS with a good certificate": firstAttempt("failed", "tls") + incident("bad TLS", 0, 5000, 1),
  "left at sent with no fault to cause it":
    firstAttempt("sent") + incident("kill web", 0, 0) + incident("kill worker", 60_000, 60_000),
  "disturbed by a rolling restart":
    firstAttempt("sent") + incident("kill worker", 0, 0) + incident("rolling restart", 0, 5000),
};

test.each(Object.entries(FALSIFICATIONS))("it notices: %s", async (check, falsification) => {
  expect(await failedChecks(falsification)).toContain(check);
});

test.each([
  ["a calm rolling restart", incident("rolling restart", 0, 5000)],
  ["a repeat after a kill", firstAttempt("sent") + anotherRequest("acknowledged") + incident("kill worker", 100, 110)],
  ["a retry after a hang", firstAttempt("failed", "timeout") + anotherRequest("failed")],
  ["a resend after a reset", anotherRequest("reset")],
  ["a retry after a bad certificate", firstAttempt("failed", "tls") + incident("bad TLS", 0, 5000)],
])("it accepts %s", async (_name, falsification) => {
  expect(await failedChecks(falsification)).toEqual([]);
});

test("work that resumes late is noticed, not counting the time that the database was down", async () => {
  await client.query(`
    update receipts set at = (select at from victim) where ${RECEIPT};
    ${firstAttempt("sent", null, 25_000)} ${anotherRequest("acknowledged", 26_000)} ${incident("kill worker", 1000, 1010)}`);
  const [late] = await measureResumptions(client);
  expect(late).toMatchObject({ pause_ms: 26_000, takeover_ms: 24_000 });
  expect(isLate(late!)).toBe(true);

  await client.query(incident("crash database", 10_000, 20_000));
  const [inTime] = await measureResumptions(client);
  expect(inTime).toMatchObject({ pause_ms: 16_000, takeover_ms: 14_000 });
  expect(isLate(inTime!)).toBe(false);
});
