import { networkInterfaces } from "node:os";
import { setTimeout as delay } from "node:timers/promises";
import type { TLSSocket } from "node:tls";
import { describe, expect, test } from "vitest";
import { createAuthority, createCertificate } from "@/e2e/support/certificates";
import { refuseWith, useProxy } from "@/e2e/support/proxy";
import { policyLike } from "@/e2e/support/sample-request";
import { resolverOf, useRawServer, useReceiver, useSender } from "@/e2e/support/sender-harness";
import { createAddressGuard } from "@/lib/protocol/address-guard";
import { ownFailureOf } from "@/lib/protocol/own-failure";

const authority = await createAuthority();
const extraCas = [authority.cert];
const certificateFor = (scheme: string, hostName: string) =>
  scheme === "https" ? createCertificate({ authority, hostName }) : undefined;
const named = (url: string, name = "receiver.test") => url.replace("127.0.0.1", name);
const hostOf = (url: string) => new URL(url).host;
const brief = { policy: policyLike("pruff", { timeout_seconds: 1 }) };
const follow = { policy: policyLike("pruff") };
const withIpv6 = createAddressGuard({ allowNetworks: ["127.0.0.1/32", "::1/128"], allowHttp: false });
const hasIpv6 = Object.values(networkInterfaces()).some((each) => each?.some(({ address }) => address === "::1"));

describe.each([
  ["http", "http"],
  ["http", "https"],
  ["https", "http"],
  ["https", "https"],
])("through an %s proxy to an %s receiver", (proxyScheme, receiverScheme) => {
  async function setUp() {
    const proxy = await useProxy(await certificateFor(proxyScheme, "proxy.test"));
    const receiver = await useReceiver(200, await certificateFor(receiverScheme, "receiver.test"));
    const proxyUrl = named(proxy.url, "ops%40acme:p%40ss%3A%C3%B1%@proxy.test");
    return { proxy, receiver, ...useSender({ proxyUrl, extraCas }), url: named(receiver.url) };
  }

  test("the proxy is told the address and its credentials, and the receiver its name", async () => {
    const { proxy, receiver, send, url } = await setUp();
    receiver.respondWith((_, response) => response.end((response.socket as TLSSocket).servername || "plain"));
    const outcome = await send(`${url}/hook?a=1`);
    expect(outcome.responseBody).toBe(receiverScheme === "https" ? "receiver.test" : "plain");
    expect(proxy.asked).toEqual([
      {
        authority: hostOf(receiver.url),
        headers: {
          host: hostOf(receiver.url),
          connection: "keep-alive",
          "proxy-authorization": `Basic ${Buffer.from("ops@acme:p@ss:ñ%").toString("base64")}`,
        },
      },
    ]);
    expect(receiver.requests).toMatchObject([{ path: "/hook?a=1", headers: { host: hostOf(url) } }]);
    expect(receiver.requests[0]!.headers).not.toHaveProperty("proxy-authorization");
  });

  test("one tunnel carries request after request, large ones too, and closes with the sender", async () => {
    const { proxy, receiver, send, close, url } = await setUp();
    const payloads = [10, 3_000_000, 10].map((length) => JSON.stringify(["x".repeat(length)]));
    for (const payload of payloads) expect((await send(url, follow, { payload })).acknowledged).toBe(true);
    expect(receiver.requests.map(({ body }) => body.length)).toEqual(payloads.map(({ length }) => length));
    expect([proxy.asked.length, receiver.connections()]).toEqual([1, 1]);
    await close();
    await expect.poll(() => proxy.sockets.size).toBe(0);
  });

  test("a tunnel that the proxy has dropped is replaced", async () => {
    const { proxy, receiver, send, url } = await setUp();
    await send(url);
    for (const socket of proxy.sockets) socket.destroy();
    expect((await send(url)).acknowledged).toBe(true);
    expect([proxy.asked.length, receiver.requests.length]).toEqual([2, 2]);
  });

  test("the deadline ends a CONNECT that is never answered", async () => {
    const { proxy, send, url } = await setUp();
    proxy.answerWith((socket) => socket.resume());
    expect(await send(url, brief)).toMatchObject({ error: "timeout", cause: "proxy_timeout" });
    await expect.poll(() => proxy.sockets.size).toBe(0);
  });
});

test("a redirect gets a tunnel of its own, and a proxy without credentials is sent none", async () => {
  const [proxy, final] = [await useProxy(), await useReceiver()];
  const first = await useReceiver((_, response) => response.writeHead(307, { location: named(final.url) }).end());
  expect((await useSender({ proxyUrl: proxy.url }).send(first.url, follow)).acknowledged).toBe(true);
  expect(proxy.asked.map((asked) => asked.authority)).toEqual([hostOf(first.url), hostOf(final.url)]);
  expect(proxy.asked[0]!.headers).not.toHaveProperty("proxy-authorization");
});

describe.runIf(hasIpv6)("with IPv6", () => {
  const useIpv6Server = (port = 0) =>
    useRawServer((socket) => socket.write("HTTP/1.1 204 No Content\r\n\r\n"), { host: "::1", port });

  test("an address is asked for in brackets, and the guard has no say in the proxy's own", async () => {
    const [proxy, { port }] = [await useProxy(), await useIpv6Server()];
    const guard = createAddressGuard({ allowNetworks: ["::1/128"], allowHttp: false });
    const { send } = useSender({ guard, proxyUrl: proxy.url });
    expect((await send(`http://[::1]:${port}/`)).acknowledged).toBe(true);
    // That exemption does not make the proxy a receiver.
    for (const url of [proxy.url, named(proxy.url)]) expect((await send(url)).error).toBe("blocked_address");
    expect(proxy.asked).toMatchObject([{ authority: `[::1]:${port}` }]);
  });

  test.each(["refuses", "never answers for"])("when the proxy %s one address, the next is tried", async (fault) => {
    const [proxy, { port }] = [await useProxy(), await useIpv6Server()];
    proxy.answerWith((socket, relay, asked) => {
      if (asked.startsWith("[")) relay();
      else if (fault === "refuses") refuseWith(502)(socket, relay, asked);
      else socket.resume();
    });
    const resolver = resolverOf(() => Promise.resolve(["127.0.0.1", "::1"]));
    const { send } = useSender({ guard: withIpv6, resolver, proxyUrl: proxy.url });
    expect((await send(`http://receiver.test:${port}/`)).acknowledged).toBe(true);
    await expect.poll(() => proxy.sockets.size).toBe(1);
  });
});

describe("behind the proxy, the receiver's faults are still its own", () => {
  test("a certificate for another name", async () => {
    const [proxy, receiver] = [await useProxy(), await useReceiver(200, await certificateFor("https", "other.test"))];
    const outcome = await useSender({ proxyUrl: proxy.url, extraCas }).send(named(receiver.url));
    expect(outcome).toMatchObject({ error: "tls", cause: "ERR_TLS_CERT_ALTNAME_INVALID" });
    await expect.poll(() => proxy.sockets.size).toBe(0);
  });

  test.each([
    ["https", "connect_timeout"],
    ["http", "response_timeout"],
  ])("silence on %s", async (scheme, cause) => {
    const [proxy, server] = [await useProxy(), await useRawServer(() => undefined)];
    const outcome = await useSender({ proxyUrl: proxy.url }).send(server.url.replace("http", scheme), brief);
    expect(outcome).toMatchObject({ error: "timeout", cause });
    await expect.poll(() => proxy.sockets.size).toBe(0);
  });
});

describe("a proxy's fault is named, and nothing goes round it", () => {
  async function expectFault(cause: string, options: Parameters<typeof useSender>[0], settings = follow) {
    const receiver = await useReceiver();
    const outcome = await useSender(options).send(receiver.url, settings);
    const nothing = { responseStatus: null, responseHeaders: null, responseBody: null };
    expect(outcome).toMatchObject({ error: "connection", cause, ...nothing });
    expect(receiver.connections()).toBe(0);
  }

  test.each([302, 403, 407, 502])("it answers %i", async (status) => {
    const proxy = await useProxy();
    proxy.answerWith(refuseWith(status));
    await expectFault(`proxy_${status}`, { proxyUrl: proxy.url });
    await expect.poll(() => proxy.sockets.size).toBe(0);
  });

  test("it is down", async () => {
    const stopped = await useReceiver();
    await stopped.close();
    await expectFault("proxy_ECONNREFUSED", { proxyUrl: stopped.url });
  });

  test("its name has no address", async () => {
    const resolver = resolverOf(() => Promise.reject(Object.assign(new Error(), { code: "ENOTFOUND" })));
    await expectFault("proxy_ENOTFOUND", { proxyUrl: "http://proxy.test", resolver });
  });

  test("its certificate is not trusted, so it never gets the credentials", async () => {
    const proxy = await useProxy(await createCertificate());
    await expectFault("proxy_DEPTH_ZERO_SELF_SIGNED_CERT", { proxyUrl: proxy.url.replace("//", "//ops:secret@") });
    expect(proxy.asked).toEqual([]);
  });

  test.each([
    ["hangs up", "", "proxy_closed"],
    ["does not speak HTTP", "SSH-2.0\r\n\r\n", "proxy_HPE_INVALID_CONSTANT"],
  ])("it %s", async (_, answer, cause) => {
    await expectFault(cause, { proxyUrl: (await useRawServer((socket) => socket.end(answer))).url });
  });

  test("it is not blamed for a deadline that the receiver's name servers used up", async () => {
    const server = await useRawServer(() => undefined);
    const resolver = resolverOf(() => delay(600, ["127.0.0.1"]));
    const { send } = useSender({ proxyUrl: server.url.replace("http", "https"), resolver });
    expect(await send("http://receiver.test/", brief)).toMatchObject({ error: "timeout", cause: "connect_timeout" });
  });

  test("it fails only on the second hop, when the receiver has had the event", async () => {
    const [proxy, final] = [await useProxy(), await useReceiver()];
    const first = await useReceiver((_, response) => {
      proxy.answerWith(refuseWith(407));
      response.writeHead(302, { location: final.url }).end();
    });
    const outcome = await useSender({ proxyUrl: proxy.url }).send(first.url, follow);
    expect([outcome.cause, ownFailureOf(outcome)]).toEqual(["midway_proxy_407", null]);
  });

  test("it is not reached by the deadline", async () => {
    const server = await useRawServer(() => undefined);
    await expectFault("proxy_ETIMEDOUT", { proxyUrl: server.url.replace("http", "https") }, brief);
    await expect.poll(() => server.sockets.map((socket) => socket.destroyed)).toEqual([true]);
  });
});
