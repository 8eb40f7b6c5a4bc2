import { setTimeout } from "node:timers/promises";
import { JsonText } from "@/lib/contracts/common/json-text";
import type { Context } from "@/lib/domain/context";
import { publishEvent } from "@/lib/domain/events/publish";
import { EVENT_TYPES, TENANTS } from "./samples";

export const TRAFFIC_MINUTES = 120;
const MEAN_GAP_MS = 700;

const TURNS = TENANTS.flatMap(({ id, weight }) => new Array<string>(weight).fill(id));
const TYPES = Object.entries(EVENT_TYPES);

let serial = 0;

/** The tenants and the types take turns, in cycles of different lengths, so that each tenant soon has each type. */
export async function publishSamples(context: Context, count: number, tenantId?: string): Promise<void> {
  for (let published = 0; published < count; published++) {
    serial += 1;
    const [type, sample] = TYPES[serial % TYPES.length] ?? [];
    const tenant_id = tenantId ?? TURNS[(serial * 7) % TURNS.length];
    if (!type || !sample || !tenant_id) continue;
    await publishEvent(context, { tenant_id, type, payload: new JsonText(JSON.stringify(sample.payload(serial))) });
  }
}

export async function runTraffic(context: Context, stopped: Promise<void>): Promise<void> {
  const stopping = new AbortController();
  void stopped.then(() => stopping.abort());
  const endsAt = Date.now() + TRAFFIC_MINUTES * 60_000;
  while (!stopping.signal.aborted && Date.now() < endsAt) {
    await publishSamples(context, 1).catch((err: unknown) => context.services.log.warn({ err }, "Cannot publish"));
    await setTimeout(2 * MEAN_GAP_MS * Math.random(), undefined, { signal: stopping.signal }).catch(() => undefined);
  }
}
