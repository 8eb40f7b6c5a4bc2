import { randomUUID } from "node:crypto";
import type { ServerResponse } from "node:http";
import { afterAll, expect, onTestFinished } from "vitest";
import type { Answer, ApiClient, Json } from "./api-client";
import { startInstallation, type Installation } from "./installation";
import type { Receiver } from "./receiver";

export const EVENTS = "/v1/webhook-events";
export const BATCH = "/v1/webhook-events/batch";
export const ENDPOINTS = "/v1/webhook-endpoints";
export const POLICIES = "/v1/delivery-policies";
export const WAIT = { prefer: "wait=30" };

/** An installation for a whole test file. */
export async function useInstallation(...options: Parameters<typeof startInstallation>): Promise<Installation> {
  const app = await startInstallation(...options);
  afterAll(() => app.close());
  return app;
}

/** An installation until the running test ends. */
export async function installationForTest(...options: Parameters<typeof startInstallation>): Promise<Installation> {
  const app = await startInstallation(...options);
  onTestFinished(() => app.close());
  return app;
}

export function newTenant(): string {
  return `t-${randomUUID()}`;
}

export function sampleEvent(tenant_id: string, fields: object = {}): object {
  return { tenant_id, type: "invoice.paid", payload: { total: 10 }, ...fields };
}

/** A publish request whose payload is this very text. */
export function eventText(tenantId: string, payload: string): string {
  return `{"tenant_id":"${tenantId}","type":"invoice.paid","payload":${payload}}`;
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

export function idsOf(items: Json[]): string[] {
  return items.map((item) => item.id);
}

export async function publishMany(app: Installation, tenantId: string, count: number): Promise<Json[]> {
  const events = times(count, (n) => sampleEvent(tenantId, { payload: { n } }));
  return (await app.api.ok("POST", BATCH, { events })).data;
}

export function eventsOf(app: Installation, tenantId: string): Promise<Json[]> {
  return app.api.all(`${EVENTS}?tenant_id=${tenantId}&limit=250`);
}

export async function newKey(app: Installation, scope: string, tenant_id?: string): Promise<ApiClient> {
  return app.as((await app.api.ok("POST", "/v1/api-keys", { name: "Test", scope, tenant_id })).key);
}

export async function query(app: Installation, text: string, ...values: unknown[]): Promise<Json[]> {
  return (await app.services.db.pool.query(text, values)).rows;
}

/** The status and code of a refusal, then the fields that it names. */
export function refusal({ status, body }: Answer): (string | number)[] {
  return [status, body?.code, ...(body?.errors ?? []).map((error: Json) => error.field)];
}

export function invalid(...fields: string[]): (string | number)[] {
  return [422, "invalid_request", ...fields];
}

export const NOT_FOUND = [404, "not_found"];

/** Waits until the event's first delivery has these fields, and gives it. */
export async function deliveryOnce(app: Installation, event: Json, fields: object): Promise<Json> {
  let delivery: Json;
  const read = async (): Promise<Json> =>
    (delivery = await app.api.ok("GET", `/v1/deliveries/${event.deliveries[0].id}`));
  await expect.poll(read, { interval: 10 }).toMatchObject(fields);
  return delivery;
}

export async function countDeliveries(app: Installation, tenantId: string, status: string): Promise<number> {
  return (await app.api.all(`/v1/deliveries?tenant_id=${tenantId}&status=${status}&limit=250`)).length;
}

export async function untilDelivered(app: Installation, tenantId: string, count: number): Promise<void> {
  await expect.poll(() => countDeliveries(app, tenantId, "delivered")).toBe(count);
}

/** Oldest first. */
export async function attemptsOf(app: Installation, event: Json): Promise<Json[]> {
  return (await app.api.all(`${EVENTS}/${event.id}/attempts`)).reverse();
}

export function eventIdsAt(receiver: Receiver): string[] {
  return receiver.requests.map((request) => String(request.headers["webhook-id"]));
}

export interface HoldingReceiver extends Receiver {
  /** The responses not given yet, oldest first. */
  held: ServerResponse[];
  answerOldest(status: number): void;
  /** Answers what is held, and everything after it. */
  release(status?: number): void;
}

/** A receiver that answers nothing until the test says so. */
export async function holdingReceiver(app: Pick<Installation, "receiver">): Promise<HoldingReceiver> {
  const held: ServerResponse[] = [];
  const receiver = await app.receiver((_request, response) => held.push(response));
  return {
    ...receiver,
    held,
    answerOldest: (status) => void held.shift()?.writeHead(status).end(),
    release(status = 200) {
      receiver.respondWith(status);
      for (const response of held.splice(0)) response.writeHead(status).end();
    },
  };
}
