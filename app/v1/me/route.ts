import { callerSchema } from "@/lib/contracts/access/permissions";
import { describeCaller } from "@/lib/domain/describe-caller";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getCaller",
  summary: "Describe the caller",
  description: "Who the key stands for, and its permissions.",
  permission: "any",
  response: callerSchema,
  handle: ({ context }) => describeCaller(context),
});
