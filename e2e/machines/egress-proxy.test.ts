import { expect, test } from "vitest";
import { HOURLY, newSubject } from "@/e2e/lifecycle/steps";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { refuseWith, useProxy } from "@/e2e/support/proxy";
import { attemptsOf, deliveryOnce, EVENTS, times, useInstallation } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";

const app = await useInstallation({ worker: false });

test("a worker sends through CHASQUI_PROXY_URL, whose address and credentials show nowhere", async () => {
  const proxy = await useProxy();
  proxy.answerWith(refuseWith(407));
  app.startWorker({ CHASQUI_PROXY_URL: `http://gatekeeper:open%20sesame@127.0.0.1:${proxy.port}` });
  const subject = await newSubject(app, 200, HOURLY);
  const event = await subject.publish();
  const delivery = await deliveryOnce(app, event, { status: "retrying" });
  const spanish = await app.as(ADMIN_KEY, { "accept-language": "es" }).all(`${EVENTS}/${event.id}/attempts`);
  expect(spanish.at(-1)).toMatchObject({ error: "connection", diagnosis: expect.stringContaining("proxy del emisor") });
  expect(subject.receiver.connections()).toBe(0);

  proxy.answerWith((_socket, relay) => relay());
  await skipToRetry(app, delivery.id);
  await deliveryOnce(app, event, { status: "delivered" });
  const attempts = await attemptsOf(app, event);
  expect(attempts[0].diagnosis).toContain("sender's proxy");

  const encoded = btoa("gatekeeper:open sesame");
  expect(proxy.asked.map(({ headers }) => headers["proxy-authorization"])).toEqual(times(2, () => `Basic ${encoded}`));
  const shown = JSON.stringify([attempts, spanish, app.logs, subject.receiver.requests[0]!.rawHeaders]);
  for (const secret of ["gatekeeper", "sesame", encoded, `:${proxy.port}`, "proxy.test"]) {
    expect(shown).not.toContain(secret);
  }
});
