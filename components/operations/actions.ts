import type { Filters } from "@/lib/client/requests/use-live-log";
import type { BulkAction } from "@/lib/contracts/history/bulk-operations";
import type { DeliveryStatus } from "@/lib/contracts/history/deliveries";
import { STATUSES } from "@/components/deliveries/delivery-status";
import { valuesOf } from "@/components/deliveries/use-filter-words";

/** The statuses that each action does something to, in the order that the actions are offered. */
const ACTS_ON: Record<BulkAction, DeliveryStatus[]> = {
  replay: ["failed", "skipped", "delivered"],
  retry: ["retrying"],
  cancel: ["queued", "sending", "retrying", "held"],
  withdraw: STATUSES,
};

/** Whether it gets deliveries sent. The others stop them. */
export function sends(action: BulkAction): action is "replay" | "retry" {
  return action === "replay" || action === "retry";
}

export function actionsFor(statuses: DeliveryStatus[]): BulkAction[] {
  const actions = Object.keys(ACTS_ON) as BulkAction[];
  return actions.filter((action) => ACTS_ON[action].some((status) => statuses.includes(status)));
}

/** Those that a filter's deliveries may have, for when they are not all on the screen. */
export function statusesUnder({ status, unresolved, lost, reason }: Filters): DeliveryStatus[] {
  if (status) return STATUSES.filter((each) => valuesOf("status", status).includes(each));
  return unresolved === "true" || lost === "true" || reason ? ["failed"] : STATUSES;
}
