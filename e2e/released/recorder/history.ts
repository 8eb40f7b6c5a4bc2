import type { IdempotentCall, Recording } from "@/e2e/released/recording";
import { TENANT, type Stage } from "./stage";

async function configure({ app: { api }, hook }: Stage): Promise<void> {
  await hook("alerts", 200, { tenant_id: "_operator", event_types: [] });
  await api.ok("PUT", `/v1/tenants/${TENANT}`, { name: "Acme Perú" });
  await api.ok("POST", "/v1/event-types", {
    name: "order.paid",
    description: "An order was paid",
    schema: { type: "object" },
    example: { total: 10 },
  });
  await api.ok("PATCH", "/v1/portal-settings", { name: "Shop", color: "#336699", origins: ["https://shop.example"] });
}

async function endDeliveries({ app, hook }: Stage): Promise<void> {
  const paid = await hook("paid", 200, {
    path: "/services/T0/B0/x7Kq2mVb9RtZ4cWn8LpY3dHs?sig=f3A9c1E7b5D2g8H4",
    description: "Chat",
    channels: ["lima"],
    metadata: { plan: "gold" },
  });
  const delivered = await paid.attempt();
  const replay = { endpoint_id: paid.id, reason: "Lost downstream" };
  await app.api.ok("POST", `/v1/webhook-events/${delivered.event.id}/replays`, replay, { "idempotency-key": "replay" });
  await paid.call("POST", "/test", {});
  const erased = await paid.attempt();
  await app.api.ok("DELETE", `/v1/webhook-events/${erased.event.id}/payload`, { reason: "Personal data" });

  const policy = await app.policy({ name: "daily", extends: "cobrix", retry: { delays_seconds: [86_400] } });
  const dropped = await hook("dropped", 500, { tenant_id: "globex", policy });
  const cancelled = await dropped.attempt();
  await app.api.ok("POST", `/v1/deliveries/${cancelled.event.deliveries[0].id}/cancel`);
  await dropped.attempt();
  await dropped.call("DELETE", "");

  const dormant = await hook("dormant", 200, { tenant_id: "globex", active: false });
  await dormant.publish();
  await dormant.call("POST", "/activate", { at: new Date(Date.now() + 86_400_000), reason: "Goes live" });
}

async function useSvixApi({ app: { api }, receiver }: Stage): Promise<void> {
  await api.ok("POST", "/api/v1/app", { name: "Initech", uid: "initech", metadata: { region: "south" } });
  await api.ok("POST", "/api/v1/app/initech/endpoint", { url: `${receiver.url}/svix`, uid: "main" });
  await api.ok("POST", "/api/v1/app/initech/msg", { eventType: "order.paid", eventId: "order-1", payload: { n: 1 } });
}

/** Writes the configuration, and deliveries that have ended in various ways. */
export async function writeHistory(stage: Stage): Promise<Recording["calls"]> {
  await configure(stage);
  await endDeliveries(stage);
  await useSvixApi(stage);

  async function call(path: string, body: object): Promise<IdempotentCall> {
    const key = "only-once";
    return { path, key, body, answer: await stage.app.api.ok("POST", path, body, { "idempotency-key": key }) };
  }
  const calls = {
    createEndpoint: await call("/v1/webhook-endpoints", { tenant_id: "hooli", url: `${stage.receiver.url}/hooli` }),
    publish: await call("/v1/webhook-events", { tenant_id: "hooli", type: "order.paid", payload: { n: 1 } }),
  };
  await stage.untilFound("chasqui.delivery having every(status not in ('queued', 'retrying'))");
  return calls;
}
