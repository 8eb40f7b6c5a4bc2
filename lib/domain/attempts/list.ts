import { z } from "zod";
import type { Attempt, AttemptQuery } from "@/lib/contracts/deliveries";
import { idSchema, timeInputSchema } from "@/lib/contracts/fields";
import type { Page } from "@/lib/contracts/pages";
import type { Locale } from "@/lib/i18n/locales";
import { allOf, raw, sql } from "@/lib/platform/database/sql";
import { diagnose } from "@/lib/protocol/diagnosis";
import { LEASED_ATTEMPTS } from "@/lib/queue/fragments";
import type { Context } from "@/lib/domain/context";
import { deliveriesMatching } from "@/lib/domain/deliveries/filters";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { REPORTED_STATUS } from "@/lib/domain/deliveries/select";
import { findEvent } from "@/lib/domain/events/get";
import { paginate } from "@/lib/domain/pagination";

type Derived = "scheduled_at" | "started_at" | "request_headers" | "response_headers" | "envelope" | "diagnosis";

interface AttemptRow extends Omit<Attempt, Derived> {
  scheduled_at: Date | null;
  started_at: Date | null;
  request_headers: string | null;
  response_headers: string | null;
  cause: string | null;
  enveloped: boolean | null;
  in_flight: boolean;
  sorted_at: Date;
}

const BY_START = {
  place: z.tuple([timeInputSchema, idSchema, z.int32()]),
  placeOf: (row: AttemptRow): unknown => [row.sorted_at, row.delivery_id, row.number],
};

function readHeaderLines(lines: string | null): Record<string, string> | null {
  if (lines === null) return null;
  const headers = new Map<string, string>();
  for (const [, name = "", value = ""] of lines.matchAll(/^([^:\n]+): ?([^\n]*)/gm)) {
    const lowerCase = name.toLowerCase();
    const earlier = headers.get(lowerCase);
    headers.set(lowerCase, earlier === undefined ? value : `${earlier}, ${value}`);
  }
  return Object.fromEntries(headers);
}

function presentAttempt(locale: Locale, row: AttemptRow): Attempt {
  const { status, error, cause, response_status, body_dropped } = row;
  return {
    delivery_id: row.delivery_id,
    event_id: row.event_id,
    endpoint_id: row.endpoint_id,
    number: row.number,
    status,
    trigger: row.trigger,
    url: row.url,
    scheduled_at: row.scheduled_at?.toISOString() ?? null,
    started_at: row.started_at?.toISOString() ?? null,
    duration_ms: row.duration_ms,
    request_headers: readHeaderLines(row.request_headers),
    envelope: row.request_headers === null ? null : row.enveloped ? "event" : "none",
    response_status,
    response_headers: readHeaderLines(row.response_headers),
    response_body: row.response_body,
    body_dropped,
    error,
    diagnosis: row.in_flight
      ? null
      : diagnose(locale, { status, error, cause, responseStatus: response_status, bodyDropped: body_dropped }),
  };
}

/** The recorded attempts, and for each pending delivery the one that is in flight or comes next. */
export async function listAttempts(context: Context, eventId: string, query: AttemptQuery): Promise<Page<Attempt>> {
  const { delivery_id, endpoint_id } = query;
  await findEvent(context, eventId, false);
  if (delivery_id && context.tenantId !== null) await getDelivery(context, delivery_id);
  const matching = await deliveriesMatching(context, { event_id: eventId, endpoint_id });

  return paginate(
    context,
    query,
    BY_START,
    (after, take) => context.services.db.prisma.$queryRaw<AttemptRow[]>`
      with d as (
        select d.*, ${REPORTED_STATUS} as reported from chasqui.delivery d
        where ${allOf([matching, delivery_id && sql`d.id = ${delivery_id}`])}
      )
      select * from (
        select d.id as delivery_id, d.event_id, d.endpoint_id, d.trigger::text, a.*,
          coalesce(a.started_at, '9999-01-01Z') as sorted_at
        from d cross join lateral (
          select number, status::text, url, null::timestamptz as scheduled_at, started_at, false as in_flight, body_dropped,
            duration_ms, request_headers, response_status, response_headers, response_body, error::text, cause, enveloped
          from chasqui.attempt where delivery_id = d.id
          union all
          select number, 'sent', url, null, armed_at, true, false, null, null, null, null, null, null, null, null
          from ${raw(LEASED_ATTEMPTS)} leased where d.reported = 'sending' and delivery_id = d.id and number = d.attempts + 1
          union all
          select d.attempts + 1, 'queued', url, case when d.reported = 'retrying' then d.next_retry_at end, null, false, false,
            null, null, null, null, null, null, null, null
          from chasqui.endpoint where d.reported in ('queued', 'retrying', 'held') and id = d.endpoint_id
        ) a
      ) attempts
      where ${allOf([after && sql`(sorted_at, delivery_id, number) < (${after[0]}, ${after[1]}, ${after[2]})`])}
      order by sorted_at desc, delivery_id desc, number desc limit ${take}`,
    (row) => presentAttempt(context.locale, row),
  );
}
