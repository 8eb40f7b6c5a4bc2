import { setTimeout } from "node:timers/promises";
import { Pool } from "undici";
import { messageOf } from "@/cli/message-of";
import { tenantOf } from "../bench/workload";
import type { Journal } from "./journal";
import { TENANTS } from "./layout";

/** One 202, and the request that got it. */
export interface Acceptance {
  key: string;
  tenant_id: string;
  payload: string;
  event_id: string;
}

export interface Publishing {
  webUrls: string[];
  apiKey: string;
  perSecond: number;
  acceptances: Journal<Acceptance>;
  /** Asked before each event, with how many have gone before it. */
  goesOn(published: number): boolean;
  signal?: AbortSignal;
}

const CONCURRENCY = 256;
const ANSWER_TIMEOUT_MS = 10_000;
const RETRY_PAUSE_MS = 500;
const GIVE_UP_MS = 180_000;
/** After an outage, it makes up for lost time at this many times its rate. */
const CATCH_UP = 1.5;
/** One event in this many is published again, as if its 202 had been lost. */
const ASKED_TWICE = 97;

/** Publishes single events steadily through each web process in turn. Resolves to how many tries had to be repeated. */
export async function publishSteadily(publishing: Publishing): Promise<number> {
  const { webUrls, apiKey, perSecond, acceptances, goesOn, signal } = publishing;
  const timeouts = { headersTimeout: ANSWER_TIMEOUT_MS, bodyTimeout: ANSWER_TIMEOUT_MS };
  const webs = webUrls.map((url) => new Pool(url, timeouts));
  let retries = 0;

  async function publish(sequence: number, firstWeb: number): Promise<void> {
    const [key, tenant_id, payload] = [`key-${sequence}`, tenantOf(sequence, TENANTS), `{"n":${sequence}}`];
    const request = {
      method: "POST",
      path: "/v1/webhook-events",
      headers: { "content-type": "application/json", authorization: `Bearer ${apiKey}`, "idempotency-key": key },
      body: `{"tenant_id":"${tenant_id}","type":"invoice.paid","payload":${payload}}`,
    };
    const giveUpAt = Date.now() + GIVE_UP_MS;
    for (let tries = 0; ; tries++) {
      const { status, text } = await webs[(firstWeb + tries) % webs.length]!.request(request)
        .then(async ({ statusCode, body }) => ({ status: statusCode, text: await body.text() }))
        .catch((error: unknown) => ({ status: null, text: messageOf(error) }));
      if (status === 202) return acceptances.add({ key, tenant_id, payload, event_id: JSON.parse(text).id });
      if ((status !== null && status !== 503) || Date.now() > giveUpAt) {
        throw new Error(`Publishing event ${sequence} got ${status ?? "no answer"}: ${text}`);
      }
      retries += 1;
      if ((tries + 1) % webs.length === 0) await setTimeout(RETRY_PAUSE_MS, undefined, { signal });
    }
  }

  const startedAt = Date.now();
  const intervalMs = 1000 / perSecond;
  let published = 0;
  let dueAt = 0;
  async function keepPublishing(): Promise<void> {
    while (!signal?.aborted && goesOn(published)) {
      const sequence = published++;
      dueAt = Math.max(startedAt + sequence * intervalMs, dueAt + intervalMs / CATCH_UP, Date.now());
      await setTimeout(dueAt - Date.now());
      // Each tenant's events go through every web process.
      const web = Math.floor(sequence / TENANTS) + sequence;
      await publish(sequence, web);
      if (sequence % ASKED_TWICE === 0) await publish(sequence, web + 1);
    }
  }

  try {
    await Promise.all(Array.from({ length: CONCURRENCY }, keepPublishing));
    return retries;
  } finally {
    await Promise.all(webs.map((web) => web.destroy()));
  }
}
