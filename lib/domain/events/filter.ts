import { allOf, sql, type Sql } from "@/lib/platform/database/sql";

/** What narrows a list down by the events that its items belong to. */
export interface EventFilter {
  types?: string[];
  channel?: string;
}

/** The type to look up in an index, where the filter has only one. */
export function onlyType({ types }: EventFilter): string | undefined {
  return types?.length === 1 ? types[0] : undefined;
}

/** The rest of the filter, as a condition on the expressions for an event's type and channels. */
export function eventSieve({ types = [], channel }: EventFilter, type: Sql, channels: Sql): Sql | undefined {
  if (types.length < 2 && channel === undefined) return undefined;
  return allOf([types.length > 1 && sql`${type} = any(${types})`, channel && sql`${channels} @> array[${channel}]`]);
}

/** `eventSieve` for the deliveries `d`. */
export function deliverySieve(filter: EventFilter): Sql | undefined {
  return eventSieve(filter, sql`d.event_type`, sql`(select channels from chasqui.event where id = d.event_id)`);
}
