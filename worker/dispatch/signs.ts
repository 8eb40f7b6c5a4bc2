import type { Policy } from "@/lib/contracts/policy";
import type { Outcome, SendError } from "@/lib/protocol/outcome";
import { DELIVERIES_TO_OPEN, type Signs, type Streak } from "@/lib/queue/circuit";

/** What one attempt says of its endpoint, for the circuit. */
export interface Sign {
  endpointId: string;
  revision: number;
  deliveryId: string;
  state: "acknowledged" | "answered" | "down" | "gone";
}

const UNREACHABLE: (SendError | null)[] = ["timeout", "dns", "connection", "tls"];

export function stateShownBy({ acknowledged, error, responseStatus }: Outcome, policy: Policy): Sign["state"] {
  if (acknowledged) return "acknowledged";
  if (!policy.adaptive) return "answered";
  if (responseStatus === 410) return "gone";
  return UNREACHABLE.includes(error) || (responseStatus ?? 0) >= 500 ? "down" : "answered";
}

/** Sums up signs, which are in the order that their attempts ended. */
export function summariseSigns(signs: Sign[]): Signs {
  const answered = new Set<string>();
  const acknowledged = new Set<string>();
  const streaks = new Map<string, Streak>();
  for (const { endpointId, revision, deliveryId, state } of signs) {
    let streak = streaks.get(endpointId);
    if (state === "acknowledged" || state === "answered") {
      answered.add(endpointId);
      if (state === "acknowledged") acknowledged.add(endpointId);
      // A 410 has opened the circuit, which only a success closes.
      if (streak && (state === "acknowledged" || !streak.gone)) streaks.delete(endpointId);
      continue;
    }
    if (streak && streak.revision > revision) continue;
    if (streak?.revision !== revision) {
      streak = { endpoint_id: endpointId, revision, failures: 0, delivery_ids: [], gone: false };
      streaks.set(endpointId, streak);
    }
    streak.failures += 1;
    streak.gone ||= state === "gone";
    const ids = streak.delivery_ids;
    if (ids.length < DELIVERIES_TO_OPEN && !ids.includes(deliveryId)) ids.push(deliveryId);
  }
  return { answered: [...answered], acknowledged: [...acknowledged], streaks: [...streaks.values()] };
}
