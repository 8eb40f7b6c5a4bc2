import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { connect } from "node:net";
import { expect, test } from "vitest";
import { listenOnFreePort } from "@/lib/cli/listen-on";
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
