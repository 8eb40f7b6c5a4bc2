import type { EventQuery, WebhookEvent } from "@/lib/contracts/events";
import { LIMITS } from "@/lib/contracts/limits";
import type { SearchPage } from "@/lib/contracts/pages";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { listOrSearch } from "@/lib/domain/payload-search";
import { allOf, raw, sql } from "@/lib/platform/database/sql";
import { idBelow } from "@/lib/platform/ids";
import { presentEvent, selectEvents } from "./select";

/** An event may be published a little before it occurs, and any time after. */
export function earliestPublish(occurredAt: Date): Date {
  return new Date(occurredAt.getTime() - LIMITS.occurredAheadSeconds * 1000);
}

export function listEvents(context: Context, query: EventQuery): Promise<SearchPage<WebhookEvent>> {
  const { type, since, until } = query;
  const tenantId = visibleTenant(context, query.tenant_id);
  return listOrSearch(context, query, {
    table: raw("chasqui.event e"),
    id: raw("e.id"),
    eventId: raw("e.id"),
    matching: allOf([
      tenantId && sql`e.tenant_id = ${tenantId}`,
      type && sql`e.type = ${type}`,
      since && sql`e.occurred_at >= ${since} and e.id >= ${idBelow("evt", earliestPublish(since))}`,
      until && sql`e.occurred_at < ${until}`,
    ]),
    withinOneTenant: tenantId !== undefined,
    select: (condition, limit) => selectEvents(context.services.db.prisma, condition, limit),
    present: presentEvent,
  });
}
