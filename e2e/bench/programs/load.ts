import { randomBytes, randomUUID } from "node:crypto";
import { setTimeout } from "node:timers/promises";
import pg from "pg";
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

export interface SqlStyle {
  prepared: boolean;
  /** The number of events must be a multiple of it. */
  perStatement: number;
}

/** Keeps each connection busy with one call after another. Resolves to the time that the first one left. */
async function keepBusy<Connection>(
  idle: Connection[],
  calls: number,
  call: (connection: Connection, index: number) => Promise<unknown>,
): Promise<number> {
  const startedAt = machineNow();
  await inParallel(calls, idle.length, async (index) => {
    const connection = idle.pop()!;
    await call(connection, index);
    idle.push(connection);
  });
  return startedAt;
}

async function drive(
  load: Load,
  requests: number,
  expected: number,
  send: (client: Client, index: number) => Promise<number>,
): Promise<number> {
  const clients = Array.from({ length: load.connections }, () => new Client(load.url));
  const startedAt = await keepBusy(clients, requests, async (client, index) => {
    const status = await send(client, index);
    if (status !== expected) throw new Error(`Request ${index} got ${status}`);
  });
  await Promise.all(clients.map((client) => client.close()));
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
  /** Sends what Svix's SDKs send, which includes an idempotency key. */
  publishAsSvix({ key, ...load }: Load & { key: string }): Promise<number> {
    const { headers } = publisher(load, key);
    const payloadOf = payloadMaker(load.payloadBytes);
    return drive(load, load.events, 202, (client, sequence) =>
      post(
        client,
        `/api/v1/app/${tenantOf(sequence, load.endpoints)}/msg`,
        [...headers, "idempotency-key", `auto_${randomUUID()}`],
        `{"eventType":"invoice.paid","payload":${payloadOf(sequence)}}`,
      ),
    );
  },
  /** Calls `chasqui.publish` on the database at `url`, in statements that are each a transaction. */
  async publishFromSql({ prepared, perStatement, ...load }: Load & SqlStyle): Promise<number> {
    const payloadOf = payloadMaker(load.payloadBytes);
    const clients = Array.from({ length: load.connections }, () => new pg.Client(load.url));
    await Promise.all(clients.map((client) => client.connect()));
    const places = Array.from({ length: perStatement }, (_, place) => place);
    const calls = places.map((place) => `chasqui.publish($${2 * place + 1}, 'invoice.paid', $${2 * place + 2})`);
    const text = `select ${calls.join()}`;
    const startedAt = await keepBusy(clients, load.events / perStatement, (client, statement) => {
      const sequences = places.map((place) => statement * perStatement + place);
      const values = sequences.flatMap((sequence) => [tenantOf(sequence, load.endpoints), payloadOf(sequence)]);
      return client.query({ name: prepared ? "publish" : undefined, text, values });
    });
    await Promise.all(clients.map((client) => client.end()));
    return startedAt;
  },
};

export type LoadCommands = typeof commands;
offer(commands);
