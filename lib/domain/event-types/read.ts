import { ALERT_TYPES, OPERATOR_TENANT } from "@/lib/contracts/history/alerts";
import type { CatalogueEntry, EventTypeQuery } from "@/lib/contracts/history/event-types";
import { idSchema } from "@/lib/contracts/common/fields";
import { JsonText } from "@/lib/contracts/common/json-text";
import type { Page, ReversibleQuery } from "@/lib/contracts/common/pages";
import { found } from "@/lib/contracts/common/problems";
import { visibleTenant, type Context } from "@/lib/domain/context";
import { paginate, sqlOrder } from "@/lib/domain/pagination";
import { contains } from "@/lib/domain/text-search";
import type { EventType } from "@/lib/platform/database/generated/client";
import { allOf, sql, type Sql } from "@/lib/platform/database/sql";

/** The times are null for a type that was only published, and text in the stored answer to a repeat. */
type EntryRow = Omit<EventType, "created_at" | "updated_at"> &
  Record<"created_at" | "updated_at", Date | string | null>;

export const BY_NAME = { place: idSchema, placeOf: (row: { name: string }): string => row.name };

export function presentEntry({ name, description, schema, example, created_at, updated_at }: EntryRow): CatalogueEntry {
  const verbatim = (text: string | null): JsonText | null => (text === null ? null : new JsonText(text));
  const time = (stored: Date | string | null): string | null => stored && new Date(stored).toISOString();
  return {
    name,
    declared: created_at !== null,
    description,
    schema: verbatim(schema),
    example: verbatim(example),
    created_at: time(created_at),
    updated_at: time(updated_at),
  };
}

/** The declared types, and those that were published, by name. Each of the latter costs one look-up, however many tenants use it. */
function selectEntries(
  context: Context,
  tenantId: string | undefined,
  condition: Sql,
  limit: number,
  direction = sql`asc`,
): Promise<EntryRow[]> {
  const ofTenant = allOf([tenantId && sql`tenant_id = ${tenantId}`]);
  // The operator's tenant lists the alert types before any is raised. Other tenants do not, even once they are declared.
  const offered = tenantId === OPERATOR_TENANT ? ALERT_TYPES : [];
  const hidden = tenantId === undefined || tenantId === OPERATOR_TENANT ? [] : ALERT_TYPES;
  return context.services.db.prisma.$queryRaw<EntryRow[]>`
    with recursive published(name) as (
      select min(type) from chasqui.published_type where ${ofTenant}
      union all
      select (select min(type) from chasqui.published_type where ${ofTenant} and type > name)
      from published where name is not null
    )
    select name, coalesce(description, '') as description, schema, example, created_at, updated_at
    from (select name from published union select unnest(${offered}::text[])) used
    full join (select * from chasqui.event_type where name <> all(${hidden}::text[])) t using (name)
    where name is not null and ${condition} order by name ${direction} limit ${limit}`;
}

export function listEventTypes(
  context: Context,
  query: EventTypeQuery & ReversibleQuery & { declaredOnly?: boolean },
): Promise<Page<CatalogueEntry>> {
  const tenantId = visibleTenant(context, query.tenant_id);
  const matching = query.q && contains(sql`concat_ws(' ', name, description)`, query.q);
  // By name, its usual order is the other way from a list by time.
  const { direction, follows } = sqlOrder({ reversed: !query.reversed });
  const declared = query.declaredOnly && sql`created_at is not null`;
  return paginate(
    context,
    query,
    BY_NAME,
    (after, take) =>
      selectEntries(
        context,
        tenantId,
        allOf([matching, declared, after && sql`name ${follows} ${after}`]),
        take,
        direction,
      ),
    presentEntry,
  );
}

export async function getEventType(context: Context, name: string): Promise<CatalogueEntry> {
  const [row] = await selectEntries(context, visibleTenant(context), sql`name = ${name}`, 1);
  return presentEntry(found(row));
}
