import { once } from "node:events";
import { createServer, type IncomingHttpHeaders } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import fc from "fast-check";
import { afterAll, expect, test, vi } from "vitest";
import { createApiClient } from "./api-client";

let last: { method?: string; url: URL; headers: IncomingHttpHeaders; body: string };
const server = createServer(async (request, response) => {
  const { method, url = "", headers } = request;
  last = { method, url: new URL(url, origin), headers, body: await text(request) };
  response.end('{"b":1.0,"1":12345678901234567890}');
}).listen(0, "127.0.0.1");
await once(server, "listening");
const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

// A browser takes the origin from its page.
const realFetch = fetch;
vi.stubGlobal("fetch", (path: string, init: RequestInit) => realFetch(origin + path, init));
afterAll(() => server.close().closeAllConnections());

const api = createApiClient({ locale: "es", token: "portal-token", onOutcome() {} });

test("an id stays one segment, the other parameters go in the query, and null is left out", async () => {
  const ids = fc.string({ unit: "grapheme", minLength: 1 }).filter((id) => !/^\.\.?$/.test(id));
  const property = fc.asyncProperty(ids, async (id) => {
    await api.page("GET /v1/webhook-events/{id}/attempts", { id, delivery_id: id, limit: 5 }, null);
    expect(last.url.pathname.split("/").map(decodeURIComponent)).toEqual(["", "v1", "webhook-events", id, "attempts"]);
    expect(Object.fromEntries(last.url.searchParams)).toEqual({ delivery_id: id, limit: "5" });
  });
  await fc.assert(property, { seed: 1, numRuns: 30, examples: [["a/../b?c=d#e"], ["{id}"], ["$&"], ["%2F +"]] });
});

test("a payload goes and comes as it was written, with the key and the token", async () => {
  const payload = '{"b":1.0,"1":12345678901234567890}';
  await api.send(
    "POST /v1/webhook-events",
    {},
    { tenant_id: "t", type: "a" },
    { texts: { payload, uid: undefined }, key: "once" },
  );
  expect(last).toMatchObject({
    method: "POST",
    body: `{"tenant_id":"t","type":"a","payload":${payload}}`,
    headers: { "idempotency-key": "once", authorization: "Bearer portal-token", "accept-language": "es" },
  });
  expect(await api.getText("GET /v1/webhook-events/{id}/payload", { id: "evt_1" })).toBe(payload);
});
