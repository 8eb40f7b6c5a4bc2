import { Problem } from "@/lib/contracts/problems";
import type { NewEvent, NewIdempotencyKey } from "@/lib/queue/enqueue";
import { findIdempotencyKeys } from "@/lib/queue/find-idempotency-keys";
import type { Queryable } from "@/lib/queue/routine";

export interface KeyClaim extends Omit<NewIdempotencyKey, "result"> {
  /** Where in a batch the key stands, such as `events[3].`; empty for a header. */
  field: string;
}

export interface Draft extends NewEvent {
  claim?: KeyClaim;
}

/** One request's events: all of them are stored, or none. */
export interface Publication {
  drafts: Draft[];
  /** The key of a batch as a whole. */
  claim?: KeyClaim;
  /** The stored key that the request came with, for the commit to check. */
  apiKeyId: string | null;
}

export interface CommitPlan {
  events: NewEvent[];
  keys: NewIdempotencyKey[];
  /** For each publication, the ids of the events to answer with, or its refusal. */
  outcomes: (string[] | Problem)[];
}

type Ledger = Map<string, NewIdempotencyKey>;

function ledgerKey({ tenant_id, operation, key }: Omit<NewIdempotencyKey, "fingerprint" | "result">): string {
  return `${tenant_id}\n${operation}\n${key}`;
}

/** Adds the publication to the plan and the ledger, or leaves both as they were and throws its refusal. */
function admit(publication: Publication, plan: CommitPlan, ledger: Ledger): string[] {
  const claimed: Ledger = new Map();
  const fresh: NewEvent[] = [];

  function once(claim: KeyClaim | undefined, store: () => string[]): string[] {
    if (!claim) return store();
    const first = claimed.get(ledgerKey(claim)) ?? ledger.get(ledgerKey(claim));
    if (first?.fingerprint === claim.fingerprint) return first.result.split(" ");
    if (first) {
      const where = claim.field && ` (${claim.field}idempotency_key)`;
      throw new Problem("idempotency_conflict", { key: claim.key, where });
    }
    const ids = store();
    claimed.set(ledgerKey(claim), { ...claim, result: ids.join(" ") });
    return ids;
  }

  const ids = once(publication.claim, () =>
    publication.drafts.flatMap((draft) =>
      once(draft.claim, () => {
        fresh.push(draft);
        return [draft.id];
      }),
    ),
  );
  plan.events.push(...fresh);
  for (const [name, key] of claimed) {
    ledger.set(name, key);
    plan.keys.push(key);
  }
  return ids;
}

/** Sorts what is new from what repeats an idempotency key, be it stored or claimed earlier in the same commit. */
export async function planCommit(on: Queryable, publications: Publication[]): Promise<CommitPlan> {
  const claims = publications
    .flatMap(({ claim, drafts }) => [claim, ...drafts.map((draft) => draft.claim)])
    .filter((claim) => claim !== undefined);
  const stored = claims.length > 0 ? await findIdempotencyKeys(on, claims) : [];
  const ledger: Ledger = new Map(stored.map((key) => [ledgerKey(key), key]));

  const plan: CommitPlan = { events: [], keys: [], outcomes: [] };
  for (const publication of publications) {
    try {
      plan.outcomes.push(admit(publication, plan, ledger));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      plan.outcomes.push(error);
    }
  }
  return plan;
}
