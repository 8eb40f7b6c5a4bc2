import { Problem } from "@/lib/contracts/common/problems";
import type { NewEvent, NewIdempotencyKey } from "@/lib/queue/publishing/enqueue";
import { findIdempotencyKeys } from "@/lib/queue/publishing/find-idempotency-keys";
import type { Queryable } from "@/lib/queue/routines/routine";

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
  /** The commit refuses the publication unless this tenant exists already. */
  requiredTenantId?: string;
}

export interface CommitPlan {
  events: NewEvent[];
  keys: NewIdempotencyKey[];
  /** For each publication, the ids of the events to answer with, or its refusal. */
  outcomes: (string[] | Problem)[];
}

type Ledger = Map<string, NewIdempotencyKey>;

/** An event's uid is held as a key of this operation, which lasts as long as the event does. */
export const UID_OPERATION = "publish_uid";

function uidKeyOf({ id, tenantId, uid }: Draft): NewIdempotencyKey | undefined {
  if (uid === undefined) return undefined;
  return { tenant_id: tenantId, operation: UID_OPERATION, key: uid, fingerprint: "-", result: id };
}

function ledgerKey({ tenant_id, operation, key }: Omit<NewIdempotencyKey, "fingerprint" | "result">): string {
  return `${tenant_id}\n${operation}\n${key}`;
}

/** Adds the publication to the plan and the ledger, or leaves both as they were and throws its refusal. */
function admit(publication: Publication, plan: CommitPlan, ledger: Ledger): string[] {
  const claimed: Ledger = new Map();
  const fresh: NewEvent[] = [];

  function once(claim: KeyClaim | undefined, store: () => string[]): string[] {
    if (!claim) return store();
    const { tenant_id, operation, key, fingerprint, field } = claim;
    const name = ledgerKey(claim);
    const first = claimed.get(name) ?? ledger.get(name);
    if (first?.fingerprint === fingerprint) return first.result.split(" ");
    if (first) throw new Problem("idempotency_conflict", { key, where: field && ` (${field}idempotency_key)` });
    const ids = store();
    claimed.set(name, { tenant_id, operation, key, fingerprint, result: ids.join(" ") });
    return ids;
  }

  function claimUid(key: NewIdempotencyKey | undefined): void {
    if (!key) return;
    const name = ledgerKey(key);
    if (claimed.has(name) || ledger.has(name)) throw new Problem("event_exists", { uid: key.key });
    claimed.set(name, key);
  }

  const ids = once(publication.claim, () =>
    publication.drafts.flatMap((draft) =>
      once(draft.claim, () => {
        claimUid(uidKeyOf(draft));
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

function planAgainst(stored: NewIdempotencyKey[], publications: Publication[]): CommitPlan {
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

/** Sorts what is new from what repeats a key or a uid, be it stored or claimed earlier in the same commit. */
export async function planCommit(on: Queryable, publications: Publication[]): Promise<CommitPlan> {
  const claims = publications
    .flatMap(({ claim, drafts }) => [claim, ...drafts.map((draft) => draft.claim), ...drafts.map(uidKeyOf)])
    .filter((claim) => claim !== undefined);
  return planAgainst(claims.length > 0 ? await findIdempotencyKeys(on, claims) : [], publications);
}

/**
 * The plan if no key is stored yet, which `enqueue` finds out as it stores them. Null when it would refuse a publication,
 * since the keys of that one would then go unchecked.
 */
export function planUnseen(publications: Publication[]): CommitPlan | null {
  const plan = planAgainst([], publications);
  return plan.outcomes.some((outcome) => outcome instanceof Problem) ? null : plan;
}
