import { Webhook } from "standardwebhooks";
import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import {
  ENDPOINTS,
  EVENTS,
  eventText,
  newTenant,
  NOT_FOUND,
  query,
  refusal,
  useInstallation,
  WAIT,
} from "@/e2e/support/scenario";

const app = await useInstallation();
const PAYLOAD = '{"n": 1152921506151679042, "a":"ñ🙂\\ud800"}';

async function deliver(fields: object) {
  const receiver = await app.receiver(500);
  const url = `${receiver.url.replace("//", "//user:pass@")}/in?sig=abc`;
  const endpoint = await app.api.ok("POST", ENDPOINTS, {
    tenant_id: newTenant(),
    url,
    headers: { "X-Token": "t0ken" },
    ...fields,
  });
  const event = await app.api.ok("POST", EVENTS, eventText(endpoint.tenant_id, PAYLOAD), WAIT);
  return { receiver, endpoint, event };
}

const reveal = (event: Json) => app.api.send("GET", `/v1/deliveries/${event.deliveries[0].id}/signed-request`);

test.each(["standard", "cobrix"])("under %s it is the request that the worker sent, and is audited", async (policy) => {
  const { receiver, endpoint, event } = await deliver({ policy });
  const { url, headers, body } = (await reveal(event)).body;
  const [sent] = receiver.requests;
  const { host, connection, "content-length": length, ...sentHeaders } = sent!.headers;
  const undated = (all: object) =>
    Object.entries(all).map(([name, value]) => (/signature|timestamp/i.test(name) ? name : `${name}: ${value}`));
  expect({ url, body }).toEqual({ url: receiver.url + sent!.path, body: sent!.body.toString() });
  expect(undated(Object.fromEntries(new Headers(headers))).sort()).toEqual(undated(sentHeaders).sort());
  expect(await app.api.all(`/v1/audit-log?action=secret.request_revealed&target_id=${endpoint.id}`)).toMatchObject([
    { tenant_id: endpoint.tenant_id, details: { delivery_id: event.deliveries[0].id } },
  ]);
});

test("it follows the endpoint's URL and secret, and is dated now although retries repeat their signature", async () => {
  const policy = await app.policy({ resign_retries: false, retry: { delays_seconds: [3600] } });
  const { receiver, endpoint, event } = await deliver({ policy });
  const backdate = `update chasqui.delivery set frozen_stamp = frozen_stamp::jsonb || '{"timestamp": 1000}'
    where event_id = $1 and frozen_stamp is not null returning id`;
  expect(await query(app, backdate, event.id)).toHaveLength(1);
  await app.api.ok("PATCH", `${ENDPOINTS}/${endpoint.id}`, { url: `${receiver.url}/new` });
  const rotated = await app.api.ok("POST", `${ENDPOINTS}/${endpoint.id}/secret/rotate`, {});
  const { url, headers, body } = (await reveal(event)).body;
  expect(url).toBe(`${receiver.url}/new`);
  for (const { secret } of [endpoint, rotated]) expect(() => new Webhook(secret).verify(body, headers)).not.toThrow();
});

test("there is none for a deleted endpoint or an erased payload", async () => {
  const { endpoint, event } = await deliver({});
  await app.api.ok("DELETE", `${ENDPOINTS}/${endpoint.id}`);
  expect(refusal(await reveal(event))).toEqual(NOT_FOUND);
  await app.api.ok("DELETE", `${EVENTS}/${event.id}/payload`, { reason: "A request" });
  expect(refusal(await reveal(event))).toEqual([410, "payload_erased"]);
});
