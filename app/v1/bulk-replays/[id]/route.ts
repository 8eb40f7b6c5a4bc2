import { idParamsSchema } from "@/lib/contracts/common/fields";
import { bulkReplaySchema } from "@/lib/contracts/history/replays";
import { getBulkReplay } from "@/lib/domain/replays/read-bulk";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getBulkReplay",
  summary: "Get a bulk replay",
  permission: "read",
  params: idParamsSchema,
  response: bulkReplaySchema,
  handle: ({ context, params }) => getBulkReplay(context, params.id),
});
