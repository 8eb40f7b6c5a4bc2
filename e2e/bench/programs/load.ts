import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import { Client } from "undici";
import { offer } from "../../support/child";
import { post } from "../post";
import { inParallel, machineNow, payloadMaker, standardHeaders, tenantOf } from "../workload";

export interface Load {
  url: string;
  events: number;
  endpoints: number;
  payloadBytes: number;
  connections: number;
}

/** Keeps each connection busy with one request after another. Resolves to the time that the first one left. */
async function drive(
  load: Load,
  requests: number,
  expected: number,
  send: (client: Client, index: number) => Promise<number>,
): Promise<number> {
  const idle = Array.from({ length: load.connections }, () => new Client(load.url));
  const startedAt = machineNow();
  await inParallel(requests, load.connections, async (index) => {
    const client = idle.pop()!;
    const status = await send(client, index);
    if (status !== expected) throw new Error(`Request ${index} got ${status}`);
    idle.push(client);
  });
  await Promise.all(idle.map((client) => client.close()));
  return startedAt;
}

function publisher(
  load: Omit<Load, "connections">,
  key: string,
): { headers: string[]; eventOf(sequence: number): string } {
  const payloadOf = payloadMaker(load.payloadBytes);
  return {
    headers: ["content-type", "application/json", "authorization", `Bearer ${key}`],
    eventOf: (sequence) =>
      `{"tenant_id":"${tenantOf(sequence, load.endpoints)}","type":"invoice.paid","payload":${payloadOf(sequence)}}`,
  };
}

const commands = {
  /** Publishes on a fixed schedule, whether or not the answers keep up. Resolves to the time of the first. */
  async publishSteadily({
    key,
    perSecond,
    ...load
  }: Omit<Load, "connections"> & { key: string; perSecond: number }): Promise<number> {
    const { headers, eventOf } = publisher(load, key);
    const idle: Client[] = [];
    async function send(sequence: number): Promise<number> {
      const client = idle.pop() ?? new Client(load.url);
      return post(client, "/v1/webhook-events", headers, eventOf(sequence)).finally(() => idle.push(client));
    }
    const sends: Promise<number>[] = [];
    const startedAt = machineNow();
    while (sends.length < load.events) {
      if (machineNow() < startedAt + (sends.length * 1000) / perSecond) await setTimeout(1);
      else sends.push(send(sends.length));
    }
    if ((await Promise.all(sends)).some((status) => status !== 202)) throw new Error("A publish was refused");
    await Promise.all(idle.map((client) => client.close()));
    return startedAt;
  },
  /** The limit: sign and send the request that the standard policy makes, and store nothing. */
  signAndSend(load: Load): Promise<number> {
    const payloadOf = payloadMaker(load.payloadBytes);
    const key = randomBytes(32);
    return drive(load, load.events, 200, (client, sequence) => {
      const id = `evt_${String(sequence).padStart(26, "0")}`;
      const body = Buffer.from(payloadOf(sequence));
      return post(client, `/${sequence % load.endpoints}`, standardHeaders(id, key, body), body);
    });
  },
  /** Publishes one event a request, or `batchSize` of them. */
  publish({
    key,
    batchSize,
    idempotent,
    ...load
  }: Load & { key: string; batchSize?: number; idempotent?: boolean }): Promise<number> {
    const { headers, eventOf } = publisher(load, key);
    if (batchSize === undefined) {
      return drive(load, load.events, 202, (client, sequence) =>
        post(
          client,
          "/v1/webhook-events",
          idempotent ? [...headers, "idempotency-key", randomUUID()] : headers,
          eventOf(sequence),
        ),
      );
    }
    return drive(load, Math.ceil(load.events / batchSize), 202, (client, batch) => {
      const first = batch * batchSize;
      const events = Array.from({ length: Math.min(batchSize, load.events - first) }, (_, index) =>
        eventOf(first + index),
      );
      return post(client, "/v1/webhook-events/batch", headers, `{"events":[${events.join()}]}`);
    });
  },
};

export type LoadCommands = typeof commands;
offer(commands);
