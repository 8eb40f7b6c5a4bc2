import { operatorSchema } from "@/lib/contracts/access/operators";
import { pageQuerySchema, pageSchema } from "@/lib/contracts/common/pages";
import { listOperators } from "@/lib/domain/operators/manage";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "listOperators",
  summary: "List operators",
  permission: "manage_installation",
  query: pageQuerySchema,
  response: pageSchema(operatorSchema),
  handle: ({ context, query }) => listOperators(context, query),
});
