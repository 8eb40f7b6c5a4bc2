import { z } from "zod";
import {
  actorSchema,
  idSchema,
  omittable,
  reasonSchema,
  timeInputSchema,
  timeSchema,
} from "@/lib/contracts/common/fields";
import { deliveryFiltersSchema, deliveryReasonSchema } from "./deliveries";

export const replaySchema = z.strictObject({
  endpoint_id: idSchema,
  reason: reasonSchema,
  outside_window: omittable(z.boolean()).describe("Also if the endpoint was never meant to get it."),
});
export type ReplayInput = z.infer<typeof replaySchema>;

export const replayCheckQuerySchema = z.strictObject({ endpoint_id: idSchema });

export const replayCheckSchema = z
  .object({
    outside_window: z.boolean().describe("Whether a replay would need outside_window."),
    refusal: z
      .object({ code: z.string(), detail: z.string(), retry_after_seconds: z.int().nullable() })
      .nullable()
      .describe("What else would refuse it now."),
  })
  .meta({ id: "ReplayCheck" });
export type ReplayCheck = z.infer<typeof replayCheckSchema>;

export const replayRangeSchema = z.strictObject({
  since: timeInputSchema.describe("Occurred at or after."),
  until: omittable(timeInputSchema).describe("Occurred before. Left out, there is no upper end."),
});

export const endsAfterStart = z.refine<z.infer<typeof replayRangeSchema>>(
  ({ since, until }) => until === undefined || until > since,
  { error: "not_after_since", path: ["until"] },
);

export const startBulkReplaySchema = z
  .strictObject({
    ...replayRangeSchema.shape,
    reason: omittable(reasonSchema).describe("Required, except for a dry run."),
    outside_window: omittable(z.boolean()),
    type: deliveryFiltersSchema.shape.type.describe("Replays only events of these types."),
    missing: omittable(z.boolean()).describe(
      "Adds the events that its filters select and that it never had a delivery for. It needs `outside_window`.",
    ),
    retries: omittable(z.enum(["include", "only"])).describe(
      "Also makes the endpoint's waiting retries due, whatever the range. With `only`, nothing is replayed.",
    ),
    dry_run: omittable(z.boolean()),
  })
  .refine(({ reason, dry_run }) => dry_run || reason !== undefined, { error: "required", path: ["reason"] })
  .refine(({ missing, outside_window }) => !missing || outside_window, {
    error: "needed_for_missing",
    path: ["outside_window"],
  })
  .check(endsAfterStart);
export type StartBulkReplayInput = z.infer<typeof startBulkReplaySchema>;

export const leftOutSchema = z
  .object({ cancelled: z.int(), too_old: z.int(), erased: z.int(), cooling_down: z.int(), withdrawn: z.int() })
  .meta({ id: "LeftOut" });
export type LeftOut = z.infer<typeof leftOutSchema>;

export const bulkReplaySchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    endpoint_id: z.string(),
    status: z.enum(["running", "done", "cancelled"]),
    since: timeSchema,
    until: timeSchema.nullable(),
    outside_window: z.boolean(),
    type: z.array(z.string()).nullable(),
    missing: z.boolean(),
    reason: z.string(),
    actor: actorSchema,
    total: z.int().describe("The events to replay, as counted at the start."),
    replayed: z.int().describe("How many of them have been queued."),
    retried: z.int().describe("The deliveries that were waiting to retry, and that `retries` took in."),
    left_out: leftOutSchema,
    created_at: timeSchema,
    finished_at: timeSchema.nullable(),
  })
  .meta({ id: "BulkReplay" });
export type BulkReplay = z.infer<typeof bulkReplaySchema>;

const failureCauseSchema = z.object({
  count: z.int(),
  reason: deliveryReasonSchema.nullable().describe("Set when they were ended by something other than their attempts."),
  diagnosis: z.string().nullable().describe("Otherwise, that of their last attempts."),
});
export type FailureCause = z.infer<typeof failureCauseSchema>;

export const outcomeSchema = z.object({
  delivered: z.int(),
  failed: z.int().describe("Given up on, or delivered without a body."),
  body_dropped: z.int().describe("Those of the failed that were delivered without a body."),
  retrying: z.int().describe("Failed again, with attempts left."),
  pending: z.int().describe("With no result yet."),
  causes: z.array(failureCauseSchema).describe("The commonest among the failed and the retrying."),
});
export type BulkReplayOutcome = z.infer<typeof outcomeSchema>;

export const bulkReplayWithOutcomeSchema = bulkReplaySchema
  .extend({ outcome: outcomeSchema.describe("What became of the events that it replayed or retried.") })
  .meta({ id: "BulkReplayWithOutcome" });
export type BulkReplayWithOutcome = z.infer<typeof bulkReplayWithOutcomeSchema>;

export const bulkReplayPreviewSchema = z
  .object({
    id: z.null(),
    dry_run: z.literal(true),
    status: z.literal("done"),
    total: z.int(),
    replayed: z.literal(0),
    left_out: leftOutSchema,
    failed: z.int().describe("Failed events that can be replayed."),
    skipped: z.int().describe("Skipped events that outside_window adds to them."),
    missing: z.int().nullable().describe("Events with no delivery there that `missing` adds. Null without it."),
    waiting: z.int().describe("Deliveries that are retrying, of any time, which `retries` adds."),
    older: z.int().describe("Lost events that occurred before `since`."),
    oldest_occurred_at: timeSchema.nullable().describe("The `since` that would take in all of those."),
  })
  .meta({ id: "BulkReplayPreview" });
export type BulkReplayPreview = z.infer<typeof bulkReplayPreviewSchema>;
