import type { Match } from "@/lib/contracts/history/search";
import { useApi } from "@/lib/client/requests/api-provider";
import { idsIn } from "@/lib/contracts/history/search-text";

const PARAMETERS = { dlv: "delivery", evt: "event_id", ep: "endpoint_id", rpl: "replay_id" } as const;

/** The parameter of the delivery log's address that takes an id of this kind. */
export type IdKind = (typeof PARAMETERS)[keyof typeof PARAMETERS];

interface OwnId {
  kind: IdKind;
  id: string;
}

const BY_ID: Match["matched"][] = ["id", "replay", "deleted_endpoint"];

/** Gives the id in a text, if it names something of ours. Other systems' ids have the same shape, and stand in payloads. */
export function useOwnId(): (text: string) => Promise<OwnId | null> {
  const api = useApi();
  return async (text) => {
    for (const id of idsIn(text)) {
      const [, kind] = Object.entries(PARAMETERS).find(([prefix]) => id.startsWith(`${prefix}_`)) ?? [];
      if (!kind) continue;
      // After a failure the id's own view is shown, which reports it.
      const found = await api.get("GET /v1/search", { q: id }).catch(() => null);
      if (!found || found.data.some(({ matched }) => BY_ID.includes(matched))) return { kind, id };
    }
    return null;
  };
}
