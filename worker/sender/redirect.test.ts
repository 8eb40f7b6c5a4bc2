import { expect, test } from "vitest";
import type { Respond } from "@/e2e/support/receiver";
import { policyLike } from "@/e2e/support/sample-request";
import { useReceiver, useSender } from "@/e2e/support/sender-harness";

const follow = { policy: policyLike("pruff") };
const secretive = {
  ...follow,
  credentials: "user:password",
  headers: { "X-Token": "token", "User-Agent": "Acme", Accept: "text/acme" },
};

function redirect(status: number, location?: string): Respond {
  return ({ path }, response) => response.writeHead(path === "/" ? status : 200, location ? { location } : {}).end();
}

test("a policy that fails redirects makes no second request", async () => {
  const receiver = await useReceiver(redirect(307, "/final"));
  const outcome = await useSender().send(receiver.url);
  expect(outcome).toMatchObject({ error: "redirect", responseStatus: 307, bodyDropped: false });
  expect(outcome.responseHeaders).toContain("location: /final");
  expect(receiver.requests).toHaveLength(1);
});

test.each([
  [301, "redirect"],
  [302, null],
  [303, null],
  [304, "redirect"],
  [307, "redirect"],
  [308, "redirect"],
])("a policy that accepts redirects gives %i the error %s, and follows none", async (status, error) => {
  const receiver = await useReceiver(redirect(status, "/final"));
  for (const success of ["2xx", "200"] as const) {
    const policy = policyLike("standard", { redirects: "accept", success });
    const outcome = await useSender().send(receiver.url, { policy });
    expect(outcome).toMatchObject({ acknowledged: error === null, error, responseStatus: status, bodyDropped: false });
  }
  expect(receiver.requests.map(({ path }) => path)).toEqual(["/", "/"]);
});

test("a Location in UTF-8 is followed", async () => {
  const receiver = await useReceiver(redirect(307, Buffer.from("/voilà").toString("latin1")));
  await useSender().send(receiver.url, follow);
  expect(receiver.requests[1]?.path).toBe("/voil%C3%A0");
});

test.each([307, 308])("%i keeps the request", async (status) => {
  const receiver = await useReceiver(redirect(status, "final?a=1#part"));
  expect(await useSender().send(receiver.url, secretive)).toMatchObject({ acknowledged: true, bodyDropped: false });
  const { method, rawHeaders, body } = receiver.requests[0]!;
  expect(receiver.requests[1]).toMatchObject({ path: "/final?a=1", method, rawHeaders, body });
  expect(receiver.connections()).toBe(1);
});

test.each([301, 302, 303])("%i turns it into a GET with no body", async (status) => {
  const receiver = await useReceiver(redirect(status, "/final"));
  expect(await useSender().send(receiver.url, follow)).toMatchObject({ acknowledged: true, bodyDropped: true });
  expect(receiver.requests[1]).toMatchObject({ method: "GET", body: Buffer.alloc(0) });
  expect(receiver.requests[1]?.headers).not.toHaveProperty("content-type");
});

test("custom headers and credentials stay behind at another origin, and do not come back", async () => {
  const home = await useReceiver();
  const away = await useReceiver(redirect(307, `${home.url}/back`));
  home.respondWith(redirect(307, away.url.replace("//", "//other:login@")));
  expect((await useSender().send(home.url, secretive)).acknowledged).toBe(true);
  for (const { headers, rawHeaders } of [away.requests[0]!, home.requests[1]!]) {
    expect(rawHeaders.join()).not.toMatch(/authorization|token|acme/i);
    expect(headers).toMatchObject({ "user-agent": "Chasqui", accept: "*/*" });
    expect(headers["x-webhook-signature"]).toBe(home.requests[0]?.headers["x-webhook-signature"]);
  }
});

test.each([
  [5, { acknowledged: true }],
  [6, { error: "redirect", cause: "too_many_hops", responseStatus: 307 }],
])("a chain of %i redirects", async (length, expected) => {
  const receiver = await useReceiver((_, response) => {
    response.writeHead(receiver.requests.length > length ? 200 : 307, { location: "/next" }).end();
  });
  expect(await useSender().send(receiver.url, follow)).toMatchObject(expected);
  expect(receiver.requests).toHaveLength(6);
});

test.each([undefined, "data:,hello", "http://"])("the location %j is unusable", async (location) => {
  const receiver = await useReceiver(redirect(302, location));
  const outcome = await useSender().send(receiver.url, follow);
  expect(outcome).toMatchObject({ error: "redirect", cause: "invalid_location", bodyDropped: false });
});

test("a redirect is followed without waiting for its body", async () => {
  const receiver = await useReceiver(({ path }, response) => {
    if (path === "/") response.writeHead(307, { location: "/final" }).write("moved");
    else response.end("done");
  });
  expect(await useSender().send(receiver.url, follow)).toMatchObject({ acknowledged: true, responseBody: "done" });
});
