import { z } from "zod";
import { apiKeySchema } from "@/lib/contracts/access/api-keys";
import { operatorSchema } from "@/lib/contracts/access/operators";
import { tenantSchema } from "@/lib/contracts/access/tenants";
import { label } from "@/lib/contracts/common/fields";
import { LIMITS } from "@/lib/contracts/common/limits";
import { endpointSchema } from "@/lib/contracts/endpoints/endpoints";
import { pauseSchema } from "@/lib/contracts/endpoints/pauses";
import { namedPolicySchema } from "@/lib/contracts/policies/named-policy";
import { bulkOperationSchema } from "./bulk-operations";
import { deliverySchema } from "./deliveries";
import { catalogueEntrySchema } from "./event-types";
import { eventSchema } from "./events";

export const searchQuerySchema = z.strictObject({
  q: label(LIMITS.urlLength).describe("Spaces and quotes around it are dropped. An id may stand anywhere in it."),
  limit: z.coerce.number().int().min(1).max(50).default(5).describe("How many results of each kind."),
});
export type SearchQuery = z.infer<typeof searchQuerySchema>;

const matchSchema = z.object({
  matched: z
    .enum(["id", "uid", "idempotency_key", "name", "url", "description", "tenant", "replay", "deleted_endpoint"])
    .describe("What of it matched. The last two find the deliveries of a replay or a deleted endpoint, by its id."),
  exact: z.boolean().describe("False if the text is only a piece of that."),
});
export type Match = z.infer<typeof matchSchema>;

const searchResultSchema = z
  .discriminatedUnion("kind", [
    matchSchema.extend({ kind: z.literal("event"), item: eventSchema }),
    matchSchema.extend({ kind: z.literal("delivery"), item: deliverySchema }),
    matchSchema.extend({ kind: z.literal("endpoint"), item: endpointSchema }),
    matchSchema.extend({ kind: z.literal("tenant"), item: tenantSchema }),
    matchSchema.extend({ kind: z.literal("operation"), item: bulkOperationSchema }),
    matchSchema.extend({ kind: z.literal("pause"), item: pauseSchema }),
    matchSchema.extend({
      kind: z.literal("event_type"),
      item: catalogueEntrySchema.pick({ name: true, description: true }),
    }),
    matchSchema.extend({ kind: z.literal("policy"), item: namedPolicySchema.pick({ name: true }) }),
    matchSchema.extend({ kind: z.literal("api_key"), item: apiKeySchema }),
    matchSchema.extend({
      kind: z.literal("operator"),
      item: operatorSchema.pick({ id: true, name: true, email: true }),
    }),
  ])
  .meta({ id: "SearchResult" });
export type SearchResult = z.infer<typeof searchResultSchema>;

export const searchResultsSchema = z
  .object({ data: z.array(searchResultSchema).describe("Exact matches first.") })
  .meta({ id: "SearchResults" });
export type SearchResults = z.infer<typeof searchResultsSchema>;
