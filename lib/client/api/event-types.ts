import { useQuery, type UseQueryResult } from "@tanstack/react-query";
import type { ApiClient, Versioned } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import type { Answer } from "@/lib/client/requests/operations";
import { readPages } from "@/lib/client/requests/read-pages";
import { useEdit, type Edit } from "@/lib/client/requests/use-edit";
import { memberText } from "@/lib/client/text/json-text";
import { useCustomAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import type { Page } from "@/lib/contracts/common/pages";

type CatalogueEntry = Answer<"GET /v1/event-types/{name}">;

/** In a list, the schema and the example are parsed, so they only show that there is one. */
export function useEventTypes(search: string, tenantId?: string): PagedList<CatalogueEntry> {
  return usePagedList("event-types", "GET /v1/event-types", { q: search || null, tenant_id: tenantId || null });
}

/** A catalogue can be longer than is worth reading just to check a filter. */
const KNOWN_PAGES = 4;

/** The types that the caller could have heard of. There are more if it has a `next_cursor`. */
export function useKnownTypes(): UseQueryResult<Page<CatalogueEntry>> {
  const api = useApi();
  return useQuery({
    queryKey: ["event-types", "known"],
    queryFn: ({ signal }) => readPages(api, "GET /v1/event-types", {}, { signal, most: KNOWN_PAGES }),
  });
}

/** An entry with its schema and example as they were written. */
export interface EventTypeText extends Omit<CatalogueEntry, "schema" | "example" | "created_at" | "updated_at"> {
  schema: string | null;
  example: string | null;
}

function asWritten(json: string): EventTypeText {
  return {
    ...(JSON.parse(json) as CatalogueEntry),
    schema: memberText(json, "schema"),
    example: memberText(json, "example"),
  };
}

export function useEventType(name: string | null): UseQueryResult<EventTypeText> {
  const api = useApi();
  return useQuery({
    queryKey: ["event-types", "one", name],
    queryFn: async ({ signal }) =>
      asWritten(await api.getText("GET /v1/event-types/{name}", { name: name ?? "" }, signal)),
    enabled: name !== null,
  });
}

export type EventTypeDraft = Record<"description" | "schema" | "example", string>;

function fieldsOf({ description, schema, example }: EventTypeDraft): Pick<EventTypeText, keyof EventTypeDraft> {
  return { description, schema: schema.trim() || null, example: example.trim() || null };
}

export function useEventTypeEdit(entry: EventTypeText): Edit<EventTypeDraft> {
  const { name } = entry;
  async function read(api: ApiClient): Promise<Versioned<EventTypeText>> {
    const { value, version } = await api.getVersioned("GET /v1/event-types/{name}", { name });
    return { value: asWritten(value), version };
  }
  return useEdit(entry, {
    nouns: ["event-types"],
    draftOf: ({ description, schema, example }) => ({ description, schema: schema ?? "", example: example ?? "" }),
    fieldsOf,
    read,
    async write(api, { description, schema, example }, ifMatch): Promise<EventTypeText> {
      await api.send(
        "PATCH /v1/event-types/{name}",
        { name },
        { description },
        { texts: { schema, example }, ifMatch },
      );
      // The answer has been parsed, which may have rounded the example's numbers.
      return (await read(api)).value;
    },
  });
}

export function useCreateEventType(): Action<EventTypeDraft & { name: string }, CatalogueEntry> {
  return useCustomAction(["event-types"], (api, draft, key) => {
    const { description, ...texts } = fieldsOf(draft);
    return api.send("POST /v1/event-types", {}, { name: draft.name, description }, { texts, key });
  });
}
