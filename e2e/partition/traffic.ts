import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { listenOnFreePort } from "@/cli/listen-on";
import type { ApiClient } from "../support/api-client";
import { RECEIVER_ADDRESS } from "./network";

/** Long enough that each worker always has requests in flight. */
const ANSWER_AFTER_MS = 300;
const EVENTS_PER_BATCH = 5;
const BATCH_EVERY_MS = 50;

export interface Arrival {
  eventId: string;
  from: string | undefined;
  at: number;
  /** Null until it is answered. */
  status: number | null;
}

/** A steady publisher and its receiver, with the records of both. */
export interface Traffic {
  /** The events that got a 202. */
  accepted: Set<string>;
  arrivals: Arrival[];
  /** The receiver answers this address with 500, so that a late result of its could not pass for the true one. */
  refused: string | null;
  publish(count: number, payload: object): Promise<void>;
  stopPublishing(): Promise<void>;
}

export async function startTraffic(api: ApiClient): Promise<Traffic> {
  const server = createServer(async (request, response) => {
    const [eventId, from] = [String(request.headers["webhook-id"]), request.socket.remoteAddress];
    const arrival: Arrival = { eventId, from, at: Date.now(), status: null };
    traffic.arrivals.push(arrival);
    request.resume();
    await setTimeout(ANSWER_AFTER_MS);
    arrival.status = from === traffic.refused ? 500 : 200;
    response.writeHead(arrival.status).end();
  });
  const url = `http://${RECEIVER_ADDRESS}:${await listenOnFreePort(server, RECEIVER_ADDRESS)}/`;
  await api.ok("POST", "/v1/webhook-endpoints", { tenant_id: "acme", url, max_concurrency: 100 });

  let wanted = true;
  const traffic: Traffic = {
    accepted: new Set(),
    arrivals: [],
    refused: null,
    async publish(count, payload) {
      const events = Array.from({ length: count }, () => ({ tenant_id: "acme", type: "invoice.paid", payload }));
      const { data } = await api.ok("POST", "/v1/webhook-events/batch", { events });
      for (const { id } of data) traffic.accepted.add(id);
    },
    stopPublishing() {
      wanted = false;
      return publishing;
    },
  };
  const publishing = (async () => {
    while (wanted) await Promise.all([traffic.publish(EVENTS_PER_BATCH, { total: 10 }), setTimeout(BATCH_EVERY_MS)]);
  })();
  // A refused publish is reported by `stopPublishing`.
  publishing.catch(() => undefined);
  return traffic;
}
