import { createSerializer, parseAsString } from "nuqs";
import { useAddress, type Address } from "@/components/log/use-address";
import type { LogFilters } from "@/lib/client/api/deliveries";

const FILTERS = {
  status: parseAsString,
  type: parseAsString,
  tenant_id: parseAsString,
  endpoint_id: parseAsString,
  event_id: parseAsString,
  replay_id: parseAsString,
  response_status: parseAsString,
  since: parseAsString,
  until: parseAsString,
  q: parseAsString,
} satisfies Record<keyof LogFilters, unknown>;

/** The query string for a view of the log. Filters have the API's own names. */
export const logQuery = createSerializer({ ...FILTERS, delivery: parseAsString });

export function useLogAddress(): Address {
  return useAddress(FILTERS, "delivery");
}
