import type { ApiClient } from "@/lib/client/requests/api-client";
import { useApi } from "@/lib/client/requests/api-provider";
import { isRefusal } from "@/lib/client/requests/use-action";

/** Found anywhere in the text, since an id is often copied with its quotes or its whole log line. */
const GENERATED_ID = /\b(dlv|evt|ep|rpl)_[0-9a-z]{26,}\b/;

const PARAMETERS = { dlv: "delivery", evt: "event_id", ep: "endpoint_id", rpl: "replay_id" } as const;

/** The parameter of the delivery log's address that takes an id of this kind. */
export type IdKind = (typeof PARAMETERS)[keyof typeof PARAMETERS];

interface OwnId {
  kind: IdKind;
  id: string;
}

async function exists(api: ApiClient, { kind, id }: OwnId): Promise<boolean> {
  // A deleted endpoint is known only by its deliveries, and an event or an endpoint may have none.
  const { data } = await api.get("GET /v1/deliveries", { [kind === "delivery" ? "ids" : kind]: id, limit: 1 });
  if (data.length > 0) return true;
  if (kind === "event_id") await api.get("GET /v1/webhook-events/{id}", { id, include_payload: false });
  else if (kind === "endpoint_id") await api.get("GET /v1/webhook-endpoints/{id}", { id });
  else return false;
  return true;
}

/** Gives the id in a text, if it names something of ours. Other systems' ids have the same shape, and stand in payloads. */
export function useOwnId(): (text: string) => Promise<OwnId | null> {
  const api = useApi();
  return async (text) => {
    const [id, prefix] = GENERATED_ID.exec(text) ?? [];
    if (!id) return null;
    const found = { kind: PARAMETERS[prefix as keyof typeof PARAMETERS], id };
    // After any other failure the id's own view is shown, which reports it.
    const isOurs = await exists(api, found).catch((error: unknown) => !isRefusal(error, "not_found"));
    return isOurs ? found : null;
  };
}
