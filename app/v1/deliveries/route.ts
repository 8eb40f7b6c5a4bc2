import { z } from "zod";
import { pageSchema, searchFields } from "@/lib/contracts/common/pages";
import { deliveryQuerySchema, deliverySchema } from "@/lib/contracts/history/deliveries";
import { exportDeliveries } from "@/lib/domain/deliveries/export";
import { listDeliveries } from "@/lib/domain/deliveries/list";
import { defineHandler } from "@/lib/http/handler";
import { prefersCsv } from "@/lib/http/read-request";
import { Reply } from "@/lib/http/route";

export const GET = defineHandler({
  operationId: "listDeliveries",
  summary: "List deliveries",
  description: "`Accept: text/csv`, or `format=csv`, streams every match as CSV.",
  permission: "read",
  query: deliveryQuerySchema,
  response: pageSchema(deliverySchema).extend(searchFields),
  otherResponse: { status: 200, type: "text/csv", schema: z.string().describe("Every match, whatever the limit.") },
  async handle({ context, query, request }) {
    if (query.format ? query.format === "json" : !prefersCsv(request)) return listDeliveries(context, query);
    return new Reply(await exportDeliveries(context, query), {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": 'attachment; filename="deliveries.csv"',
    });
  },
});
