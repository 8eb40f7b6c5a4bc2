import { bodyOf, type Reading } from "@/e2e/released/recording";
import type { Json } from "@/e2e/support/api-client";
import type { Installation } from "@/e2e/support/installation";

const ALL = "limit=250";
const SVIX_APP = "/api/v1/app/initech";

/** Reads all that the API shows as an admin, and a sample as every other caller. */
export async function readEverything(app: Installation, tokens: Record<string, string>): Promise<Reading[]> {
  const readings: Reading[] = [];
  async function read(path: string, caller = "admin"): Promise<Json> {
    const answer = await app.as(tokens[caller]).send("GET", path);
    if (caller === "admin" && answer.status !== 200 && answer.body?.code !== "payload_erased") {
      throw new Error(`${path} answered ${answer.text}`);
    }
    // The words of a refusal are not stored data.
    const body = answer.status === 200 ? bodyOf(path, answer) : { code: answer.body.code };
    readings.push({ caller, path, status: answer.status, body });
    return body;
  }
  const list = async (name: string): Promise<Json[]> => (await read(`/v1/${name}?${ALL}`)).data;

  // Before the secrets, since revealing one adds an entry.
  await list("audit-log");
  for (const name of ["setup", "status", "branding", "portal-settings", "stats", "stats/failing-endpoints"]) {
    await read(`/v1/${name}`);
  }
  for (const name of ["tenants", "delivery-policies", "event-types", "api-keys", "operators", "operator-invitations"]) {
    await list(name);
  }
  await list("deliveries");
  const events = await list("webhook-events");
  for (const { id } of events) {
    for (const below of ["", "/payload", "/attempts"]) await read(`/v1/webhook-events/${id}${below}`);
  }
  // A range of times is looked up by the times inside ids.
  await read(`/v1/webhook-events?since=${events[3].occurred_at}`);
  const endpoints = await list("webhook-endpoints");
  for (const { id } of endpoints) {
    for (const below of ["activation-windows", "replays", "secret"]) await read(`/v1/webhook-endpoints/${id}/${below}`);
  }
  for (const below of ["", "/endpoint/main", "/msg/order-1", "/attempt/msg/order-1"]) await read(SVIX_APP + below);

  const withToken = endpoints.find(({ url }) => url.includes("?"));
  for (const caller of Object.keys(tokens)) {
    await read("/v1/me", caller);
    await read(`/v1/webhook-endpoints/${withToken.id}`, caller);
  }
  return readings;
}
