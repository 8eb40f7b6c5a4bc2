import { once } from "node:events";
import { Agent, request, type IncomingMessage, type ServerResponse } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { listenOnFreePort } from "@/cli/listen-on";
import { createDrainingServer } from "./draining-server";

test("a drain answers the request under way, and does not wait for idle connections", async () => {
  const held: ServerResponse[] = [];
  const { server, drain } = createDrainingServer((request, response) => {
    if (request.url === "/slow") held.push(response);
    else response.end("quick");
  });
  const port = await listenOnFreePort(server);
  const silent = connect(port, "127.0.0.1");
  const slow = fetch(`http://127.0.0.1:${port}/slow`);
  await expect.poll(() => held.length, { timeout: 20_000 }).toBe(1);
  const quick = await fetch(`http://127.0.0.1:${port}/`);
  expect([await quick.text(), quick.headers.get("keep-alive")]).toEqual(["quick", "timeout=95"]);

  const drained = drain();
  await once(silent, "close");
  await expect(fetch(`http://127.0.0.1:${port}/`)).rejects.toThrow();
  held[0]?.end("finished");
  const response = await slow;
  expect([await response.text(), response.headers.get("connection")]).toEqual(["finished", "close"]);
  await drained;
});

/** Echoes bodies, and has a listener for upgrades as it does once Next is loaded. */
async function useEchoServer() {
  const { server, drain } = createDrainingServer((incoming, response) => {
    void text(incoming).then((body) => response.end(body));
  });
  server.on("upgrade", (_, socket) => socket.end("HTTP/1.1 418 Upgraded\r\n\r\n"));
  const port = await listenOnFreePort(server);
  const agent = new Agent({ keepAlive: true });
  onTestFinished(drain);
  return async (path: string, headers: object, body = "") => {
    const options = { host: "127.0.0.1", port, path, agent, method: "POST" };
    const asking = request({ ...options, headers: { connection: "Upgrade", ...headers } }).end(body);
    const [response] = (await once(asking, "response")) as [IncomingMessage];
    return { status: response.statusCode, body: await text(response), reused: asking.reusedSocket };
  };
}

test.each(["h2c", "websocket", "TLS/1.2"])("an offer to upgrade to %s is answered as HTTP/1.1", async (upgrade) => {
  const post = await useEchoServer();
  const body = "a".repeat(200_000);
  expect(await post("/v1/webhook-events", { upgrade }, body)).toEqual({ status: 200, body, reused: false });
  const chunked = { upgrade, "transfer-encoding": "chunked" };
  expect(await post("/_next/hmr", chunked, body)).toEqual({ status: 200, body, reused: true });
});

test("in development, only hot reloading is upgraded", async () => {
  vi.stubEnv("NODE_ENV", "development");
  onTestFinished(() => void vi.unstubAllEnvs());
  const post = await useEchoServer();
  expect((await post("/sign-in", { upgrade: "websocket" })).status).toBe(200);
  expect((await post("/_next/static/app.js", { upgrade: "h2c" })).status).toBe(200);
  expect((await post("/_next/hmr?id=1", { upgrade: "websocket" })).status).toBe(418);
});
