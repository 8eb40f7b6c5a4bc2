import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { offer } from "../child";
import { machineNow, sequenceIn, WARM_UP_EVENTS } from "../workload";

export interface Tally {
  /** When the warm-up's worth of events had arrived. */
  warmAt: number;
  lastAt: number;
  repeats: number;
}

let seen = new Uint8Array();
let missing = 0;
let tally: Tally = { warmAt: 0, lastAt: 0, repeats: 0 };
let onComplete = (): void => undefined;

function count(sequence: number): void {
  if (seen.length - missing === WARM_UP_EVENTS) tally.warmAt = machineNow();
  if (seen[sequence] !== 0) {
    tally.repeats += 1;
    return;
  }
  seen[sequence] = 1;
  if (--missing > 0) return;
  tally.lastAt = machineNow();
  onComplete();
}

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  request.once("data", (chunk: Buffer) => count(sequenceIn(chunk)));
  request.on("end", () => response.end());
});

const commands = {
  async listen(): Promise<string> {
    await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  },
  /** Starts a count of the events numbered 0 to `events` - 1. */
  expect(events: number): Promise<void> {
    seen = new Uint8Array(events);
    missing = events;
    tally = { warmAt: 0, lastAt: 0, repeats: 0 };
    return Promise.resolve();
  },
  /** Resolves once each of them has arrived. */
  complete(timeoutMs: number): Promise<Tally> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${missing} of ${seen.length} events never arrived`)), timeoutMs);
      onComplete = () => {
        clearTimeout(timer);
        resolve(tally);
      };
      if (missing === 0) onComplete();
    });
  },
};

export type ReceiverCommands = typeof commands;
offer(commands);
