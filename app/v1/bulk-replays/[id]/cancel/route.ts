import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkReplaySchema } from "@/lib/contracts/history/replays";
import { cancelBulkReplay } from "@/lib/domain/replays/range";
import { defineHandler } from "@/lib/http/handler";

export const POST = defineHandler({
  operationId: "cancelBulkReplay",
  summary: "Cancel a bulk replay",
  description: "What it has queued already still goes out.",
  permission: "replay",
  params: idParamsSchema,
  response: bulkReplaySchema,
  handle: ({ context, params }) => cancelBulkReplay(context, params.id),
});
