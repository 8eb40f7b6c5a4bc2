import { Webhook } from "standardwebhooks";
import { expect } from "vitest";
import type { Answer, Json } from "@/e2e/support/api-client";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import type { Installation } from "@/e2e/support/installation";
import type { ReceivedRequest, Receiver, Respond } from "@/e2e/support/receiver";
import { ENDPOINTS, EVENTS, query, WAIT } from "@/e2e/support/scenario";
import { databaseNow } from "@/lib/platform/database/sql";

export const ONE_ATTEMPT = { retry: { delays_seconds: [] }, replay_cooldown_seconds: 0 };
/** Its retries come only when a test skips to them. */
export const HOURLY = { retry: { delays_seconds: [3600, 3600] }, jitter: 0 };
export const DAY_SECONDS = 86_400;

export function inSeconds(seconds: number): string {
  return new Date(Date.now() + seconds * 1000).toISOString();
}

export async function nowInDatabase(app: Installation): Promise<number> {
  return (await databaseNow(app.services.db.prisma)).getTime();
}

export function verifies(request: ReceivedRequest | undefined, secret: string): boolean {
  if (!request) throw new Error("There is no request to verify");
  try {
    new Webhook(secret).verify(request.body, request.headers as Record<string, string>);
    return true;
  } catch {
    return false;
  }
}

export async function auditOf(app: Installation, targetId: string, action: string): Promise<Json[]> {
  return (await app.api.all(`/v1/audit-log?target_id=${targetId}&action=${action}`)).reverse();
}

/** An endpoint on a tenant of its own, with the calls that tests make on it. */
export interface Subject {
  endpoint: Json;
  receiver: Receiver;
  path: string;
  /** Posts to a path below the endpoint's, and throws on a refusal. */
  post(action: string, body?: object, headers?: Record<string, string>): Promise<Json>;
  change(fields: object): Promise<Json>;
  publish(fields?: object): Promise<Json>;
  /** Publishes and waits for the first attempt. */
  attempt(fields?: object): Promise<Json>;
  replay(event: Json, fields?: object, headers?: Record<string, string>): Promise<Answer>;
  deliveries(filter?: string): Promise<Json[]>;
  /** Waits until the queue holds nothing of the endpoint's, and no delivery of it is pending. */
  drained(): Promise<void>;
}

const UNFINISHED = `
  select (select count(*) from chasqui.ready where endpoint_id = $1)
    + (select count(*) from chasqui.later where endpoint_id = $1)
    + (select count(*) from chasqui.lease where $1 = any(endpoint_ids))
    + (select count(*) from chasqui.delivery where endpoint_id = $1 and status in ('queued', 'retrying')) as count`;

export async function isDrained(app: Installation, endpointId: string): Promise<boolean> {
  return Number((await query(app, UNFINISHED, endpointId))[0].count) === 0;
}

/** `policy` holds the fields of a policy made for it. */
export async function newSubject(
  app: Installation,
  target: Respond | Receiver = 200,
  policy?: object,
  fields: object = {},
): Promise<Subject> {
  const receiver = typeof target === "object" ? target : await app.receiver(target);
  const endpoint = await app.endpoint(receiver.url, { policy: policy && (await app.policy(policy)), ...fields });
  const path = `${ENDPOINTS}/${endpoint.id}`;
  return {
    endpoint,
    receiver,
    path,
    post: (action, body = {}, headers) => app.api.ok("POST", `${path}/${action}`, body, headers),
    change: (changes) => app.api.ok("PATCH", path, changes),
    publish: (event) => app.publish(endpoint.tenant_id, event),
    attempt: (event) => app.publish(endpoint.tenant_id, event, WAIT),
    replay: (event, input, headers = newIdempotencyKey()) =>
      app.api.send(
        "POST",
        `${EVENTS}/${event.id}/replays`,
        { endpoint_id: endpoint.id, reason: "Lost downstream", ...input },
        headers,
      ),
    deliveries: (filter = "") => app.api.all(`/v1/deliveries?endpoint_id=${endpoint.id}&limit=250&${filter}`),
    drained: () => expect.poll(() => isDrained(app, endpoint.id), { interval: 10 }).toBe(true),
  };
}
