import type { ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { expect, onTestFinished, test, vi } from "vitest";
import { policyLike, sampleRequest, sampleTarget } from "@/e2e/support/sample-request";
import { LOOPBACK_GUARD, resolverOf, useRawServer, useReceiver, useSender } from "@/e2e/support/sender-harness";
import type { Outcome } from "@/lib/protocol/outcome";
import { Attempt } from "./attempt";
import { ConnectionPool } from "./connection-pool";
import { createDialer } from "./dialer";

const OK = "HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n";
const LARGE_PAYLOAD = JSON.stringify(["a".repeat(10 * 1024 * 1024)]);

/** Leaves one kept-alive connection, then has the receiver `misbehave` for that many requests. */
async function afterOneSuccess(misbehave: (response: ServerResponse) => void, times = 1) {
  const receiver = await useReceiver();
  const { send } = useSender();
  await send(receiver.url);
  receiver.respondWith((_, response) => (times-- > 0 ? misbehave(response) : response.end()));
  const outcome = await send(receiver.url);
  return { outcome, requests: receiver.requests.length - 1, connections: receiver.connections() };
}

test("endpoints of one origin share connections", async () => {
  const receiver = await useReceiver();
  const { send } = useSender();
  for (let round = 0; round < 10; round++) {
    const outcomes = await Promise.all(Array.from({ length: 20 }, (_, n) => send(`${receiver.url}/${round}/${n}`)));
    expect(outcomes.filter((outcome) => outcome.acknowledged)).toHaveLength(20);
  }
  expect(new Set(receiver.requests.map((request) => request.path)).size).toBe(200);
  expect(receiver.connections()).toBe(20);
});

test.each(["destroy", "resetAndDestroy"] as const)("a kept-alive socket that meets %s is resent on", async (close) => {
  const result = await afterOneSuccess((response) => response.socket?.[close]());
  expect(result).toMatchObject({ outcome: { acknowledged: true }, requests: 2, connections: 2 });
});

test("there is only one resend", async () => {
  const result = await afterOneSuccess((response) => response.destroy(), 5);
  expect(result).toMatchObject({ outcome: { error: "connection" }, requests: 2 });
});

test("there is no resend after a byte of the response", async () => {
  const result = await afterOneSuccess((response) => response.socket?.end("H"));
  expect(result).toMatchObject({ outcome: { error: "connection" }, requests: 1 });
});

test("there is no resend when the receiver held the request before closing", async () => {
  onTestFinished(() => void vi.restoreAllMocks());
  const result = await afterOneSuccess((response) => {
    vi.spyOn(performance, "now").mockReturnValue(performance.now() + 5000);
    response.destroy();
  });
  expect(result).toMatchObject({ outcome: { error: "connection" }, requests: 1 });
});

test("there is no resend on a fresh connection, even one that follows a closed one", async () => {
  const receiver = await useReceiver((_, response) => response.writeHead(200, { connection: "close" }).end());
  const { send } = useSender();
  await send(receiver.url);
  receiver.respondWith((_, response) => response.destroy());
  expect(await send(receiver.url)).toMatchObject({ error: "connection", cause: "connection_closed" });
  expect(receiver.requests).toHaveLength(2);
});

test.each([
  ["no body", OK, null],
  ["a body", "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok", "ok"],
  ["a short keep-alive", OK.replace("\r\n", "\r\nKeep-Alive: timeout=2\r\n"), null],
])("a receiver that acknowledges early with %s still gets the whole payload", async (_, answer, responseBody) => {
  let received = 0;
  const server = await useRawServer((socket, chunk) => {
    if (received === 0) socket.write(answer);
    received += chunk.length;
  });
  const outcome = await useSender().send(server.url, {}, { payload: LARGE_PAYLOAD });
  expect(outcome).toMatchObject({ acknowledged: true, responseBody });
  await expect.poll(() => received, { timeout: 10_000 }).toBeGreaterThan(LARGE_PAYLOAD.length);
});

test.each([
  ["says that it closes", (socket: Socket) => socket.write(OK.replace("\r\n", "\r\nConnection: close\r\n")), 300],
  ["closes", (socket: Socket) => socket.end(OK), 300],
  ["falls silent", (socket: Socket) => socket.write(OK), 1],
])("an early success stands when the receiver reads no more and %s", async (_, answer, timeout_seconds) => {
  const server = await useRawServer((socket) => answer(socket.pause()));
  const policy = policyLike("standard", { timeout_seconds });
  expect((await useSender().send(server.url, { policy }, { payload: LARGE_PAYLOAD })).acknowledged).toBe(true);
});

test("a receiver that refuses a large payload unread has its status recorded", async () => {
  const server = await useRawServer((socket) => socket.pause().write(OK.replace("200 OK", "413 Too Large")));
  expect(await useSender().send(server.url, {}, { payload: LARGE_PAYLOAD })).toMatchObject({ responseStatus: 413 });
});

test("a closed port is reported as refused", async () => {
  const receiver = await useReceiver();
  await receiver.close();
  expect(await useSender().send(receiver.url)).toMatchObject({ error: "connection", cause: "ECONNREFUSED" });
});

test("a port that fetch bans is fine", async () => {
  const listen = (port: number) => useRawServer((socket) => socket.write(OK), { port });
  const server = await listen(10_080).catch(() => listen(6566));
  expect((await useSender().send(server.url)).acknowledged).toBe(true);
});

test("the pool forgets connections and origins that are idle or have failed", async () => {
  const hinted = await useRawServer((socket) => socket.write(OK.replace("\r\n", "\r\nKeep-Alive: timeout=3\r\n")));
  const closing = await useRawServer((socket) => socket.end(OK));
  const broken = await useRawServer((socket) => socket.destroy());
  const resolver = resolverOf(() => Promise.resolve([]));
  const pool = new ConnectionPool(createDialer({ guard: LOOPBACK_GUARD, resolver }));
  for (const { url } of [closing, broken, hinted]) {
    const target = sampleTarget({ url });
    await new Promise<Outcome>((resolve) => new Attempt(pool, target, sampleRequest(target), resolve).start());
  }
  expect(pool.size.origins).toBeGreaterThan(0);
  await expect.poll(() => pool.size, { timeout: 10_000 }).toEqual({ connections: 0, origins: 0 });
});

test("at its limit, the pool closes the longest idle connection to reach another peer", async () => {
  const servers = await Promise.all([1, 2, 3].map(() => useRawServer((socket) => socket.write(OK))));
  const pool = new ConnectionPool(
    createDialer({ guard: LOOPBACK_GUARD, resolver: resolverOf(() => Promise.resolve([])) }),
    2,
  );
  for (const { url } of servers) {
    const target = sampleTarget({ url });
    const outcome = await new Promise<Outcome>((resolve) =>
      new Attempt(pool, target, sampleRequest(target), resolve).start(),
    );
    expect(outcome.acknowledged).toBe(true);
  }
  expect(pool.size).toEqual({ connections: 2, origins: 2 });
  pool.close();
});
