import { createHmac, randomBytes } from "node:crypto";
import { Client } from "undici";
import { offer } from "../child";
import { post } from "../post";
import { inParallel, machineNow, payloadMaker, tenantOf } from "../workload";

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

const commands = {
  /** The limit: sign and send the request that the standard policy makes, and store nothing. */
  signAndSend(load: Load): Promise<number> {
    const payloadOf = payloadMaker(load.payloadBytes);
    const key = randomBytes(32);
    return drive(load, load.events, 200, (client, sequence) => {
      const id = `evt_${String(sequence).padStart(26, "0")}`;
      const timestamp = String(Math.floor(Date.now() / 1000));
      const body = Buffer.from(payloadOf(sequence));
      const signature = createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64");
      const headers = ["content-type", "application/json", "webhook-id", id, "webhook-timestamp", timestamp];
      headers.push("webhook-signature", `v1,${signature}`, "webhook-attempt", "1");
      headers.push("webhook-event-type", "invoice.paid", "user-agent", "Chasqui");
      return post(client, `/${sequence % load.endpoints}`, headers, body);
    });
  },
  /** Publishes one event a request, or `batchSize` of them. */
  publish({ key, batchSize, ...load }: Load & { key: string; batchSize?: number }): Promise<number> {
    const payloadOf = payloadMaker(load.payloadBytes);
    const headers = ["content-type", "application/json", "authorization", `Bearer ${key}`];
    const eventOf = (sequence: number): string =>
      `{"tenant_id":"${tenantOf(sequence, load.endpoints)}","type":"invoice.paid","payload":${payloadOf(sequence)}}`;
    if (batchSize === undefined) {
      return drive(load, load.events, 202, (client, sequence) =>
        post(client, "/v1/webhook-events", headers, eventOf(sequence)),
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
