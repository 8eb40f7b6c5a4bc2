import { z } from "zod";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "getOpenApiDocument",
  summary: "Get this document",
  permission: "public",
  response: z.looseObject({}),
  handle: ({ describeApi }) => ({ ...describeApi() }),
});
