import type { ServerResponse } from "node:http";
import fc from "fast-check";
import { expect, test } from "vitest";
import { policyLike } from "@/e2e/support/sample-request";
import { useReceiver, useSender } from "@/e2e/support/sender-harness";

type Behaviour = (response: ServerResponse, id: string) => void;

const ANSWERING: Record<string, Behaviour> = {
  plain: (response, id) => response.end(id),
  late: (response, id) => setTimeout(() => response.end(id), 5),
  closing: (response, id) => response.writeHead(200, { connection: "close" }).end(id),
  hangingUp: (response, id) => {
    const { socket } = response;
    response.end(id, () => socket?.end());
  },
  large: (response, id) => response.end(id + " ".repeat(200_000)),
  interim: (response, id) => response.writeContinue(() => response.end(id)),
  redirecting: (response) => response.writeHead(307, { location: "/plain" }).end("moved"),
};
const FAILING: Record<string, Behaviour> = {
  resetting: (response) => response.socket?.resetAndDestroy(),
  garbled: (response) => response.socket?.write("garbage\r\n\r\n"),
  refusing: (response) => response.writeHead(500).end(),
};

test("on shared connections, every attempt gets its own outcome whatever its neighbours meet", async () => {
  const behaviours = { ...ANSWERING, ...FAILING };
  const answered: string[] = [];
  const receiver = await useReceiver(({ path, body }, response) => {
    // A request that crosses the receiver's hang-up cannot be answered, and is rightly resent.
    if (!response.req.socket.writable) return;
    if (path.slice(1) in ANSWERING) answered.push(path + String(body));
    behaviours[path.slice(1)]!(response, String(body));
  });
  const { send } = useSender();
  const policy = policyLike("pruff");
  const plan = fc.sample(fc.constantFrom(...Object.keys(behaviours)), { seed: 1, numRuns: 1500 }).entries();

  async function sendInTurn() {
    for (const [index, name] of plan) {
      const payload = `[${index}]`;
      const { acknowledged, responseBody } = await send(`${receiver.url}/${name}`, { policy }, { payload });
      const expected = name in ANSWERING ? [name, true, payload] : [name, false, undefined];
      expect([name, acknowledged, responseBody?.trim()]).toEqual(expected);
    }
  }
  await Promise.all(Array.from({ length: 25 }, sendInTurn));
  expect(new Set(answered).size).toBe(answered.length);
});
