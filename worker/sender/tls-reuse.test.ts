import { once } from "node:events";
import { setImmediate } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { expect, onTestFinished, test } from "vitest";
import { createAuthority, createCertificate } from "@/e2e/support/certificates";
import { useSender } from "@/e2e/support/sender-harness";

const [CONNECTIONS, ANSWERS] = [0, 1];

// In a thread of its own, so that it can answer while the sender's is busy.
const RECEIVER = `
  const { parentPort, workerData: { certificate, status, counts } } = require("node:worker_threads");
  const server = require("node:https").createServer(certificate, (request, response) => {
    request.resume().on("end", () => response.writeHead(status).end(() => {
      Atomics.add(counts, ${ANSWERS}, 1);
      Atomics.notify(counts, ${ANSWERS});
    }));
  });
  server.on("connection", () => Atomics.add(counts, ${CONNECTIONS}, 1));
  server.listen(0, "127.0.0.1", () => parentPort.postMessage(server.address().port));`;

test.each([
  [200, 100],
  [500, 100],
  [200, 12_000],
])("a TLS connection is kept when %i answers %i bytes before the write is reported done", async (status, bytes) => {
  const authority = await createAuthority();
  const counts = new Int32Array(new SharedArrayBuffer(8));
  const workerData = { certificate: await createCertificate({ authority }), status, counts };
  const receiver = new Worker(RECEIVER, { eval: true, workerData });
  onTestFinished(async () => void (await receiver.terminate()));
  const [port] = await once(receiver, "message");
  const { send } = useSender({ extraCas: [authority.cert] });
  const post = () => send(`https://127.0.0.1:${port}/`, {}, { payload: JSON.stringify(["x".repeat(bytes)]) });

  await post();
  const outcome = post();
  // undici writes on a kept connection in this phase. Holding the thread puts the answer ahead of the write's callback.
  await setImmediate();
  Atomics.wait(counts, ANSWERS, 1, 10_000);
  expect(await outcome).toMatchObject({ responseStatus: status });
  await post();
  expect([...counts].at(CONNECTIONS)).toBe(1);
});
