import { randomUUID } from "node:crypto";
import { z } from "zod";
import { idSchema } from "@/lib/contracts/common/fields";
import type { BulkReplay } from "@/lib/contracts/history/replays";
import { resendParamsSchema } from "@/lib/contracts/svix/attempts";
import { recoverInSchema } from "@/lib/contracts/svix/endpoints";
import { endpointParamsSchema } from "@/lib/contracts/svix/fields";
import { getBulkReplay, startBulkReplay } from "@/lib/domain/replays/range";
import { resendEvent } from "@/lib/domain/replays/resend";
import { defaultReason } from "./reason";
import { endpointIdOf, eventIdOf } from "./resolve";
import { svixRoute } from "./route";

const TASK_STATUSES = { running: "running", done: "finished", cancelled: "failed" } as const;

function taskOut({ id, status, total, replayed, left_out, created_at, finished_at }: BulkReplay): object {
  return {
    id,
    task: "endpoint.recover",
    status: TASK_STATUSES[status],
    updatedAt: finished_at ?? created_at,
    data: { total, replayed, leftOut: left_out },
  };
}

export const recoveryRoutes = [
  svixRoute({
    method: "POST",
    path: "/app/{app_id}/msg/{msg_id}/endpoint/{endpoint_id}/resend",
    summary: "messageAttempt.resend",
    permission: "replay",
    idempotencyKey: "accepted",
    params: resendParamsSchema,
    status: 202,
    async handle({ context, params }) {
      const eventId = await eventIdOf(context, params);
      await resendEvent(context, eventId, await endpointIdOf(context, params), defaultReason(context, "resend"));
      return {};
    },
  }),
  svixRoute({
    method: "POST",
    path: "/app/{app_id}/endpoint/{endpoint_id}/recover",
    summary: "endpoint.recover",
    permission: "replay",
    idempotencyKey: "accepted",
    params: endpointParamsSchema,
    body: recoverInSchema,
    status: 202,
    async handle({ context, params, body }) {
      const input = { ...body, reason: defaultReason(context, "recover") };
      // Svix asks for no key, and its older SDKs send none.
      const keyed = { ...context, idempotencyKey: context.idempotencyKey ?? randomUUID() };
      return taskOut(await startBulkReplay(keyed, await endpointIdOf(context, params), input));
    },
  }),
  svixRoute({
    method: "GET",
    path: "/background-task/{task_id}",
    summary: "backgroundTask.get",
    permission: "read",
    params: z.object({ task_id: idSchema }),
    handle: async ({ context, params }) => taskOut(await getBulkReplay(context, params.task_id)),
  }),
];
