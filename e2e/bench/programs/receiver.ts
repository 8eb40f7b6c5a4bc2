import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import type { AddressInfo } from "node:net";
import type { Certificate } from "../../support/certificates";
import { offer } from "../../support/child";
import { FAN_OUT, machineNow, sequenceIn } from "../workload";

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
const refused = new Set<number>();
const hanging = new Set<ServerResponse>();

function count(sequence: number): void {
  if (tally.arrivals[sequence] !== 0) {
    tally.repeats += 1;
    return;
  }
  tally.lastAt = tally.arrivals[sequence] = machineNow();
  if (--missing === 0) onComplete();
}

type Behaviour = (response: ServerResponse, sequence: number, path: string) => unknown;

const acknowledge: Behaviour = (response, sequence) => {
  count(sequence);
  response.end();
};

/** By the start of the path. The first two are background, and are not counted. */
const BEHAVIOURS: Record<string, Behaviour> = {
  "/hang": (response) => hanging.add(response.on("close", () => hanging.delete(response))),
  "/slow": (response) => setTimeout(() => response.end(), SLOW_MS),
  "/late": (response, sequence) => setTimeout(acknowledge, SLOW_MS, response, sequence, ""),
  "/each": (response, sequence, path) => acknowledge(response, sequence * FAN_OUT + Number(path.slice(6)), path),
  "/once": (response, sequence, path) =>
    refused.delete(sequence)
      ? acknowledge(response, sequence, path)
      : refused.add(sequence) && response.writeHead(500).end(),
};

const receive: RequestListener = (request, response) => {
  const path = request.url!;
  let sequence: number;
  request.once("data", (chunk: Buffer) => (sequence = sequenceIn(chunk)));
  request.on("end", () => (BEHAVIOURS[path.slice(0, 5)] ?? acknowledge)(response, sequence, path));
};

const commands = {
  /** Opens one more port, with TLS if it is given a certificate. */
  async listen(tls: Certificate | undefined): Promise<string> {
    const options = { keepAliveTimeout: 60_000, ...tls };
    const server = tls ? createTlsServer(options, receive) : createServer(options, receive);
    await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    return `${tls ? "https" : "http"}://127.0.0.1:${(server.address() as AddressInfo).port}`;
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
