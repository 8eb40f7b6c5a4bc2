import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkReplayWithOutcomeSchema } from "@/lib/contracts/history/replays";
import { getBulkReplayWithOutcome } from "@/lib/domain/replays/range";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getBulkReplay",
  summary: "Get a bulk replay",
  description: "With its outcome so far: how many events were delivered, how many failed, and why.",
  permission: "read",
  params: idParamsSchema,
  response: bulkReplayWithOutcomeSchema,
  handle: ({ context, params }) => getBulkReplayWithOutcome(context, params.id),
});
