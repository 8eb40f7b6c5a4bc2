import { afterEach, expect, test } from "vitest";
import { HOURLY, newSubject } from "@/e2e/lifecycle/steps";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { freePort } from "@/e2e/support/processes";
import { refuseWith, useProxy } from "@/e2e/support/proxy";
import {
  attemptsOf,
  deliveryOnce,
  EVENTS,
  publishMany,
  query,
  times,
  untilDelivered,
  useInstallation,
} from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
afterEach(() => app.stopWorkers());
const troubles = async () => (await app.api.ok("GET", "/v1/status")).troubles;

test("a worker sends through CHASQUI_PROXY_URL, whose address and credentials show nowhere", async () => {
  const proxy = await useProxy();
  proxy.answerWith(refuseWith(407));
  app.startWorker({ CHASQUI_PROXY_URL: `http://gatekeeper:open%20sesame@127.0.0.1:${proxy.port}` });
  const subject = await newSubject(app, 200, HOURLY);
  const event = await subject.publish();
  await deliveryOnce(app, event, { status: "retrying" });
  const spanish = await app.as(ADMIN_KEY, { "accept-language": "es" }).all(`${EVENTS}/${event.id}/attempts`);
  expect(spanish.at(-1)).toMatchObject({ error: "connection", diagnosis: expect.stringContaining("proxy del emisor") });
  expect(subject.receiver.connections()).toBe(0);

  proxy.answerWith((_socket, relay) => relay());
  await deliveryOnce(app, event, { status: "delivered" });
  await expect.poll(troubles).toEqual([]);
  const attempts = await attemptsOf(app, event);
  expect(attempts[0].diagnosis).toContain("sender's proxy");

  const encoded = btoa("gatekeeper:open sesame");
  expect(proxy.asked.map(({ headers }) => headers["proxy-authorization"])).toEqual(
    times(attempts.length, () => `Basic ${encoded}`),
  );
  const shown = JSON.stringify([attempts, spanish, app.logs, subject.receiver.requests[0]!.rawHeaders]);
  for (const secret of ["gatekeeper", "sesame", encoded, `:${proxy.port}`, "proxy.test"]) {
    expect(shown).not.toContain(secret);
  }
});

test("while our proxy is down no attempt is used, no circuit opens and no endpoint is blamed", async () => {
  app.startWorker({ CHASQUI_PROXY_URL: `http://127.0.0.1:${await freePort()}` });
  const subjects = await Promise.all(
    times(2, (n) => newSubject(app, 200, { retry: { delays_seconds: [] }, adaptive: n === 0 })),
  );
  const { id, tenant_id } = subjects[0]!.endpoint;
  // One more failure would open it.
  await query(app, "insert into chasqui.circuit values ($1, $2, 19, '{a,b,c}', false)", id, tenant_id);
  for (const { endpoint } of subjects) await publishMany(app, endpoint.tenant_id, 50);
  const tried = async () => (await query(app, "select from chasqui.attempt where tenant_id = $1", tenant_id)).length;
  await expect.poll(tried).toBeGreaterThan(4);
  await expect.poll(troubles).toEqual(["proxy_unusable"]);
  expect((await app.api.send("GET", "/metrics")).text).toContain('chasqui_trouble{cause="proxy_unusable"} 1');
  expect(await tried()).toBeLessThan(50);
  expect((await app.api.ok("GET", subjects[0]!.path)).circuit).toBeNull();

  await app.stopWorkers();
  app.startWorker();
  for (const { endpoint, receiver } of subjects) {
    await untilDelivered(app, endpoint.tenant_id, 50);
    expect(receiver.requests.map(({ headers }) => headers["webhook-attempt"])).toEqual(times(50, () => "1"));
    const totals = async () => (await app.api.ok("GET", `/v1/stats?endpoint_id=${endpoint.id}`)).totals;
    await expect.poll(totals).toMatchObject({ delivered: 50, failed: 0 });
  }
});
