import type { CatalogueEntry, ChangeEventTypeInput, CreateEventTypeInput } from "@/lib/contracts/history/event-types";
import { Problem } from "@/lib/contracts/common/problems";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { transactOnce } from "@/lib/domain/idempotency";
import { transact } from "@/lib/domain/transact";
import { requireVersion, versionOf } from "@/lib/domain/versions";
import { clock } from "@/lib/platform/clock";
import type { EventType } from "@/lib/platform/database/generated/client";
import { takeTurn } from "@/lib/platform/database/sql";
import { getEventType, presentEntry } from "./read";

type Columns = Partial<Pick<EventType, "description" | "schema" | "example">>;

function columnsOf({ description, schema, example }: ChangeEventTypeInput): Columns {
  return {
    description: description === null ? "" : description,
    schema: schema && schema.text,
    example: example && example.text,
  };
}

export async function createEventType(context: Context, input: CreateEventTypeInput): Promise<CatalogueEntry> {
  const { name } = input;
  const row = await transactOnce(context, { name: "create_event_type", tenantId: null, input }, async (tx) => {
    const [created] = await tx.eventType.createManyAndReturn({
      data: { name, ...columnsOf(input) },
      skipDuplicates: true,
    });
    if (!created) throw new Problem("event_type_exists", { name });
    await recordAudit(tx, context, "event_type.created", name);
    return created;
  });
  return presentEntry(row);
}

/** Describing a type that was only published declares it. */
export async function changeEventType(
  context: Context,
  name: string,
  input: ChangeEventTypeInput,
): Promise<CatalogueEntry> {
  const listed = await getEventType(context, name);
  const columns = columnsOf(input);
  return transact(context.services, async (tx) => {
    await takeTurn(tx, "event type", name);
    const row = await tx.eventType.findUnique({ where: { name } });
    // It was deleted a moment ago.
    if (!row && listed.declared) throw new Problem("not_found");
    requireVersion(context, versionOf(row ? presentEntry(row) : listed));
    await recordAudit(tx, context, "event_type.changed", name, { fields: Object.keys(input) });
    return presentEntry(
      await tx.eventType.upsert({
        where: { name },
        create: { name, ...columns },
        update: { ...columns, updated_at: clock.date() },
      }),
    );
  });
}

/** A type that has been published stays listed, as undeclared. */
export function deleteEventType(context: Context, name: string): Promise<void> {
  return transact(context.services, async (tx) => {
    if ((await tx.eventType.deleteMany({ where: { name } })).count === 0) throw new Problem("not_found");
    await recordAudit(tx, context, "event_type.deleted", name);
  });
}
