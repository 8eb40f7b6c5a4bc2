import { ArrowRight, History } from "lucide-react";
import { SHOWN, useLookUp, usePayloadMatches } from "@/lib/client/api/search";
import type { ApiError } from "@/lib/client/requests/api-client";
import { useBasePath } from "@/lib/client/requests/api-provider";
import { path } from "@/lib/client/text/path";
import { useMessages } from "@/lib/client/use-messages";
import type { SearchResult } from "@/lib/contracts/history/search";
import { idsIn, unquoted } from "@/lib/contracts/history/search-text";
import { searchMessages } from "@/lib/i18n/messages/ui/search";
import type { Group, Option } from "./result-list";
import { useResultLook } from "./use-result-look";

export interface Findings {
  groups: Group[];
  /** Of the results alone, without the lines that lead to more. */
  count: number;
  progress: "idle" | "searching" | "searchingPayloads" | "cutShort" | "done";
  error: ApiError | null;
}

/** The list that has all the results like this one. */
function listOf({ kind, matched, item }: SearchResult, text: string): string | null {
  if (kind === "event") return path`/events?${matched}=${text}`;
  if (kind === "delivery" && matched === "deleted_endpoint") return path`/deliveries?endpoint_id=${item.endpoint_id}`;
  if (kind === "delivery" && item.replay) return path`/deliveries?replay_id=${item.replay.id}`;
  if (kind === "endpoint") return path`/endpoints?q=${text}`;
  if (kind === "tenant") return path`/tenants?q=${text}`;
  return kind === "event_type" ? path`/event-types?q=${text}` : null;
}

/** All that a text finds, in groups: the quick look-ups first, and then payloads as they come. */
export function useFindings(typed: string): Findings {
  const t = useMessages(searchMessages);
  const basePath = useBasePath();
  const lookOf = useResultLook();
  const text = unquoted(typed);
  const lookUp = useLookUp(typed);
  const { results } = lookUp;
  // One of our ids that was found is the answer, and not worth seconds of reading. One that was not is text like any other.
  const isOurId = idsIn(text).length > 0 && (!lookUp.isCurrent || results.some(({ matched }) => matched === "id"));
  const payloads = usePayloadMatches(text, !isOurId);

  function group(name: SearchResult["kind"] | "payload", found: SearchResult[], list: string | null): Group {
    const options = found.slice(0, SHOWN).map((result): Option => {
      const look = lookOf(result);
      return {
        ...look,
        key: `${name} ${look.target}`,
        why: t(`matched.${name === "payload" ? name : result.matched}`),
      };
    });
    if (found.length > SHOWN && list) {
      options.push({ key: `all ${name}`, icon: ArrowRight, title: t("seeAll"), target: basePath + list });
    }
    return { title: t(`group.${name}`), options };
  }

  const groups = [...new Set(results.map(({ kind }) => kind))].map((kind) => {
    const found = results.filter((result) => result.kind === kind);
    const unshown = found[SHOWN];
    return group(kind, found, unshown ? listOf(unshown, text) : null);
  });

  const listed = new Set(results.flatMap(({ kind, item }) => (kind === "event" ? item.id : [])));
  const hasMore = payloads.events.length > SHOWN;
  const inPayloads = payloads.events
    .filter(({ id }) => hasMore || !listed.has(id))
    .map((item): SearchResult => ({ kind: "event", matched: "id", exact: false, item }));
  const payloadGroup = group("payload", inPayloads, path`/events?q=${text}`);
  const goFurther = !hasMore && payloads.goFurther;
  if (goFurther) payloadGroup.options.push({ key: "further", icon: History, title: t("further"), target: goFurther });
  if (payloadGroup.options.length > 0) groups.push(payloadGroup);

  function progress(): Findings["progress"] {
    if (typed === "") return "idle";
    if (!lookUp.isCurrent) return "searching";
    if (payloads.isSearching) return "searchingPayloads";
    return goFurther ? "cutShort" : "done";
  }

  return {
    groups,
    count: groups.flatMap(({ options }) => options).filter(({ why }) => why).length,
    progress: progress(),
    error: lookUp.error ?? payloads.error,
  };
}
