import { searchQuerySchema, searchResultsSchema } from "@/lib/contracts/history/search";
import { search } from "@/lib/domain/search/search";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "search",
  summary: "Find anything",
  description:
    "Finds what an id, a uid, an idempotency key, a name or a piece of a URL stands for, among all that the caller may see. To search payloads, list events with `q`.",
  permission: "read",
  query: searchQuerySchema,
  response: searchResultsSchema,
  handle: ({ context, query }) => search(context, query),
});
