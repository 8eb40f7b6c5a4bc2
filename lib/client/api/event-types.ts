import { useQuery, useQueryClient, type UseQueryResult } from "@tanstack/react-query";
import { path } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { bodyWithJson, memberText } from "@/lib/client/text/json-text";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import type { CatalogueEntry } from "@/lib/contracts/history/event-types";

/** In a list, the schema and the example are parsed, so they only show that there is one. */
export function useEventTypes(search: string, tenantId?: string): PagedList<CatalogueEntry> {
  return usePagedList("event-types", "/v1/event-types", { q: search || null, tenant_id: tenantId || null });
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
      const json = await api.getText(path`/v1/event-types/${name ?? ""}`, signal);
      const entry = JSON.parse(json) as CatalogueEntry;
      return { ...entry, schema: memberText(json, "schema"), example: memberText(json, "example") };
    },
    enabled: name !== null,
    // The editor starts from it, so it must not come from an earlier visit.
    gcTime: 0,
  });
}

export function useSaveEventType(): Action<EventTypeText, CatalogueEntry> {
  return useAction(["event-types"], (api, { name, declared, description, schema, example }, key) =>
    declared
      ? api.send("PATCH", path`/v1/event-types/${name}`, bodyWithJson({ description }, { schema, example }))
      : api.send("POST", "/v1/event-types", bodyWithJson({ name, description }, { schema, example }), key),
  );
}

/** Only the lists are read again: the entry itself would be a 404. */
export function useDeleteEventType(name: string): Action<void, void> {
  const queryClient = useQueryClient();
  return useAction([], async (api) => {
    await api.send("DELETE", path`/v1/event-types/${name}`);
    void queryClient.invalidateQueries({ queryKey: ["event-types", "list"] });
  });
}
