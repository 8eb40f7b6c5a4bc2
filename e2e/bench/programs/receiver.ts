import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { offer } from "../child";
import { machineNow, sequenceIn } from "../workload";

export interface Tally {
  /** When each event arrived, by its number. */
  arrivals: Float64Array;
  lastAt: number;
  repeats: number;
}

const SLOW_MS = 200;

let tally: Tally = { arrivals: new Float64Array(), lastAt: 0, repeats: 0 };
let missing = 0;
let onComplete = (): void => undefined;
const hanging = new Set<ServerResponse>();

function count(sequence: number): void {
  if (tally.arrivals[sequence] !== 0) {
    tally.repeats += 1;
    return;
  }
  tally.lastAt = tally.arrivals[sequence] = machineNow();
  if (--missing === 0) onComplete();
}

/** What comes under these paths is background, and is not counted. */
const BACKGROUND: Record<string, (response: ServerResponse) => unknown> = {
  "/hang": (response) => hanging.add(response.on("close", () => hanging.delete(response))),
  "/slow": (response) => setTimeout(() => response.end(), SLOW_MS),
};

const server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
  const background = BACKGROUND[request.url!.slice(0, 5)];
  if (background) return void request.resume().on("end", () => background(response));
  request.once("data", (chunk: Buffer) => count(sequenceIn(chunk)));
  request.on("end", () => response.end());
});

const commands = {
  async listen(): Promise<string> {
    await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  },
  /** Starts a count of the events numbered 0 to `events` - 1. */
  async expect(events: number): Promise<void> {
    tally = { arrivals: new Float64Array(events), lastAt: 0, repeats: 0 };
    missing = events;
  },
  /** Resolves once each of them has arrived. */
  complete(timeoutMs: number): Promise<Tally> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`${missing} events never arrived`)), timeoutMs);
      onComplete = () => {
        clearTimeout(timer);
        resolve(tally);
      };
      if (missing === 0) onComplete();
    });
  },
  countHanging: async (): Promise<number> => hanging.size,
};

export type ReceiverCommands = typeof commands;
offer(commands);
