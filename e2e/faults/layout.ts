import type { ApiClient } from "../support/api-client";
import { tenantOf } from "../bench/workload";

export const WEBS = 2;
export const WORKERS = 3;
export const RECEIVERS = 6;
/** Fewer than the endpoints, so that some events fan out. */
export const TENANTS = 20;
/** Long enough that a busy machine times nothing out. */
export const TIMEOUT_MS = 4000;
export const SLOW_MS = 250;

/** A slow one is answered late, so that every worker always has attempts in flight. */
const ENDPOINTS_PER_RECEIVER = [
  { adaptive: false, slow: false },
  { adaptive: false, slow: true },
  { adaptive: true, slow: false },
  { adaptive: true, slow: true },
];
/** The rate limit, in times its endpoint's traffic. It binds whenever there is a backlog. */
const RATE_HEADROOM = 4;

export interface Endpoint {
  id: string;
  tenant_id: string;
  receiver: number;
  path: string;
}

export function speaksTls(receiver: number): boolean {
  return receiver % 2 === 1;
}

export function isSlow(path: string): boolean {
  return path.endsWith("/slow");
}

/** Spreads the tenants' endpoints over the receivers. The first has a rate limit. */
export async function addEndpoints(
  api: ApiClient,
  receiverUrls: string[],
  eventsPerSecond: number,
): Promise<Endpoint[]> {
  for (const adaptive of [false, true]) {
    await api.ok("POST", "/v1/delivery-policies", {
      name: `adaptive-${adaptive}`,
      adaptive,
      timeout_seconds: TIMEOUT_MS / 1000,
      retry: { first_seconds: 0.5, factor: 2, max_seconds: 2, give_up_seconds: 86_400 },
    });
  }
  const perEndpoint = eventsPerSecond / TENANTS;
  // One worker alone keeps up with a slow endpoint, and a backlog opens no more connections than a receiver can accept.
  const max_concurrency = 2 + Math.ceil((perEndpoint * SLOW_MS) / 1000);
  const endpoints: Endpoint[] = [];
  for (const [receiver, origin] of receiverUrls.entries()) {
    for (const { adaptive, slow } of ENDPOINTS_PER_RECEIVER) {
      const path = `/${endpoints.length}${slow ? "/slow" : ""}`;
      const { id, tenant_id } = await api.ok("POST", "/v1/webhook-endpoints", {
        tenant_id: tenantOf(endpoints.length, TENANTS),
        url: origin + path,
        policy: `adaptive-${adaptive}`,
        max_concurrency,
        rate_limit_per_second: endpoints.length === 0 ? RATE_HEADROOM * perEndpoint : undefined,
      });
      endpoints.push({ id, tenant_id, receiver, path });
    }
  }
  return endpoints;
}
