import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import { useApi } from "@/lib/client/requests/api-provider";
import type { Answer } from "@/lib/client/requests/operations";
import { memberText } from "@/lib/client/text/json-text";
import { useCustomAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";

type CatalogueEntry = Answer<"GET /v1/event-types/{name}">;

/** In a list, the schema and the example are parsed, so they only show that there is one. */
export function useEventTypes(search: string, tenantId?: string): PagedList<CatalogueEntry> {
  return usePagedList("event-types", "GET /v1/event-types", { q: search || null, tenant_id: tenantId || null });
}

/** An entry with its schema and example as they were written. */
export interface EventTypeText extends Omit<CatalogueEntry, "schema" | "example" | "created_at" | "updated_at"> {
  schema: string | null;
  example: string | null;
}

export function useEventType(name: string | null): UseQueryResult<EventTypeText> {
  const api = useApi();
  return useQuery({
    queryKey: ["event-types", "one", name],
    async queryFn({ signal }): Promise<EventTypeText> {
      const json = await api.getText("GET /v1/event-types/{name}", { name: name ?? "" }, signal);
      const entry = JSON.parse(json) as CatalogueEntry;
      return { ...entry, schema: memberText(json, "schema"), example: memberText(json, "example") };
    },
    enabled: name !== null,
    // The editor starts from it, so it must not come from an earlier visit.
    gcTime: 0,
  });
}

export function useSaveEventType(): Action<EventTypeText, CatalogueEntry> {
  return useCustomAction(["event-types"], (api, { name, declared, description, schema, example }, key) =>
    declared
      ? api.send("PATCH /v1/event-types/{name}", { name }, { description }, { texts: { schema, example } })
      : api.send("POST /v1/event-types", {}, { name, description }, { texts: { schema, example }, key }),
  );
}
