import type { EventQuery, WebhookEvent } from "@/lib/contracts/events";
import type { Page } from "@/lib/contracts/pages";
import { allOf, sql } from "@/lib/platform/database/sql";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { BY_ID, paginate } from "@/lib/domain/pagination";
import { presentEvent, selectEvents } from "./select";

export function listEvents(context: Context, query: EventQuery): Promise<Page<WebhookEvent>> {
  const { type, since, until } = query;
  const tenantId = visibleTenant(context, query.tenant_id);
  const matching = allOf([
    tenantId && sql`e.tenant_id = ${tenantId}`,
    type && sql`e.type = ${type}`,
    since && sql`e.occurred_at >= ${since}`,
    until && sql`e.occurred_at < ${until}`,
  ]);
  return paginate(
    context,
    query,
    BY_ID,
    (after, take) => selectEvents(context.services.db.prisma, allOf([matching, after && sql`e.id < ${after}`]), take),
    presentEvent,
  );
}
