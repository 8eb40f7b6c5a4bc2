import { MASKED_CREDENTIALS, type Endpoint } from "@/lib/contracts/endpoints";
import type { Prisma } from "@/lib/platform/database/generated/client";
import { MASK } from "@/lib/protocol/masking";

export function liveSecrets(now = new Date()): Prisma.EndpointSecretWhereInput {
  return { OR: [{ expires_at: null }, { expires_at: { gt: now } }] };
}

/** What `presentEndpoint` needs: the tenant's name, and the windows that have not ended by `now`. */
export function endpointRelations(now: Date): typeof RELATIONS {
  return {
    ...RELATIONS,
    windows: { ...RELATIONS.windows, where: { OR: [{ ended_at: null }, { ended_at: { gt: now } }] } },
  };
}

const RELATIONS = {
  tenant: { select: { name: true } },
  windows: { orderBy: { started_at: "asc" }, where: {} },
} satisfies Prisma.EndpointInclude;

export type EndpointRow = Prisma.EndpointGetPayload<{ include: typeof RELATIONS }>;

export function maskedUrl(url: string, hasCredentials: boolean): string {
  return hasCredentials ? url.replace("://", `://${MASKED_CREDENTIALS}@`) : url;
}

export function presentEndpoint(row: EndpointRow, now: Date): Endpoint {
  const current = row.windows.find((window) => window.started_at <= now);
  const next = row.windows.find((window) => window.started_at > now);
  return {
    id: row.id,
    tenant_id: row.tenant_id,
    tenant_name: row.tenant.name,
    url: maskedUrl(row.url, row.sealed_credentials !== null),
    description: row.description,
    event_types: row.event_types,
    channels: row.channels,
    policy: row.policy ?? "",
    active: current !== undefined,
    active_since: current?.started_at.toISOString() ?? null,
    activates_at: next?.started_at.toISOString() ?? null,
    deactivates_at: (current ?? next)?.ended_at?.toISOString() ?? null,
    headers: Object.fromEntries(row.header_names.map((name) => [name, MASK])),
    idempotency_header: row.idempotency_header,
    max_concurrency: row.max_concurrency,
    rate_limit_per_second: row.rate_limit_per_second,
    metadata: row.metadata as Endpoint["metadata"],
    created_at: row.created_at.toISOString(),
    updated_at: row.updated_at.toISOString(),
  };
}
