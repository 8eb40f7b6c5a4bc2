import { idParamsSchema } from "@/lib/contracts/common/fields";
import { replayCheckQuerySchema, replayCheckSchema } from "@/lib/contracts/history/replays";
import { checkReplay } from "@/lib/domain/replays/replay";
import { defineHandler } from "@/lib/http/handler";
import { describeProblem } from "@/lib/http/respond";

export const GET = defineHandler({
  operationId: "checkReplay",
  summary: "Check a replay",
  description: "Tells what would refuse it, and changes nothing.",
  permission: "read",
  params: idParamsSchema,
  query: replayCheckQuerySchema,
  response: replayCheckSchema,
  handle: async ({ context, params, query }) => {
    const { outsideWindow, refusal } = await checkReplay(context, params.id, query.endpoint_id);
    return {
      outside_window: outsideWindow,
      refusal: refusal && {
        code: refusal.code,
        detail: describeProblem(context.locale, refusal).detail,
        retry_after_seconds: refusal.extra.retryAfterSeconds ?? null,
      },
    };
  },
});
