import { expect, test } from "vitest";
import { ENDPOINTS, EVENTS, invalid, NOT_FOUND, refusal, sampleEvent, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });

test("a 422 is a problem document that lists each bad field, unknown ones included", async () => {
  const answer = await app.api.send("POST", EVENTS, {
    type: 7,
    payload: {},
    occurred_at: "2020-01-01T00:00:00",
    tenant: "a",
  });
  expect(answer.headers.get("content-type")).toBe("application/problem+json");
  expect(answer.body).toMatchObject({
    type: "about:blank",
    title: expect.stringMatching(/^Unprocessable/),
    status: 422,
  });
  expect(refusal(answer)).toEqual(invalid("tenant_id", "type", "occurred_at", "tenant"));
  expect(answer.body.detail).toMatch(/tenant_id: This is required\..*occurred_at: .*ambiguous/);
});

test.each([
  ["es-VE,es;q=0.9,en;q=0.5", "Es obligatorio."],
  ["fr, es;q=0.5", "Es obligatorio."],
  ["en-GB,es;q=0.5", "This is required."],
  ["de", "This is required."],
  [";;q=", "This is required."],
])("Accept-Language %s changes the words and not the code", async (language, message) => {
  const { body } = await app.api.send("POST", EVENTS, { tenant_id: "a", payload: {} }, { "accept-language": language });
  expect(body).toMatchObject({ code: "invalid_request", errors: [{ field: "type", message }] });
});

test("unparsable JSON is a 400 with its place, in either language", async () => {
  const send = (language: string) => app.api.send("POST", EVENTS, '{\n  "a": oops}', { "accept-language": language });
  expect((await send("en")).body).toMatchObject({ status: 400, detail: expect.stringContaining("line 2, column 8") });
  expect((await send("es")).body).toMatchObject({ status: 400, detail: expect.stringContaining("línea 2, columna 8") });
});

test.each([
  ["", ["tenant_id", "type", "payload"]],
  ["[]", [""]],
  ["null", [""]],
  ['{"tenant_id":"a","type":"a","type":"b","payload":{}}', ["type"]],
  ['{"tenant_id":"a","type":"a","payload":{},"payload":[]}', ["payload"]],
  ['{"tenant_id":"a","type":"a","payload":{},"__proto__":{"payload":{}}}', ["__proto__"]],
])("the body %j is a 422", async (body, fields) => {
  expect(refusal(await app.api.send("POST", EVENTS, body))).toEqual(invalid(...fields));
});

test("a caller's braces and tags stay text in a message", async () => {
  const key = { "idempotency-key": "{where}<b>'" };
  await app.publish("a", {}, key);
  const { body } = await app.api.send("POST", EVENTS, sampleEvent("a", { type: "other" }), key);
  expect(body.detail).toContain("{where}<b>'");
});

test.each([
  "/v1",
  "/v1/nothing",
  `${EVENTS}/evt_0`,
  `${EVENTS}/evt_0/payload`,
  `${EVENTS}/evt_0/attempts`,
  `${ENDPOINTS}/ep_0`,
  "/v1/deliveries/dlv_0",
])("%s is not found", async (path) => {
  expect(refusal(await app.api.send("GET", path))).toEqual(NOT_FOUND);
});

test("a wrong method is told the right ones", async () => {
  const answer = await app.api.send("PUT", EVENTS, {});
  expect(refusal(answer)).toEqual([405, "method_not_allowed"]);
  expect(answer.headers.get("allow")).toBe("GET, POST");
});

test.each(["/healthz", "/readyz", "/healthz?probe=1"])("%s answers GET and HEAD with no key", async (path) => {
  expect((await app.as(undefined).send("GET", path)).body).toEqual({ status: "ok" });
  expect((await app.as(undefined).send("HEAD", path)).status).toBe(200);
});
