import { Problem } from "@/lib/contracts/common/problems";
import type { Draft, Publication, PublishKeyUse } from "@/lib/domain/events/draft";
import type { NewEvent, NewIdempotencyKey } from "@/lib/queue/publishing/enqueue";
import { findIdempotencyKeys } from "@/lib/queue/publishing/find-idempotency-keys";
import type { Queryable } from "@/lib/queue/routines/routine";
import { refuseOtherRequest, UID_OPERATION } from "./keys";

export interface CommitPlan {
  events: NewEvent[];
  keys: NewIdempotencyKey[];
  /** For each publication, the ids of the events to answer with, or its refusal. */
  outcomes: (string[] | Problem)[];
}

type Ledger = Map<string, NewIdempotencyKey>;

function uidKeyOf({ id, tenantId, uid }: Draft): NewIdempotencyKey | undefined {
  if (uid === undefined) return undefined;
  return { tenant_id: tenantId, operation: UID_OPERATION, key: uid, fingerprint: "-", result: id };
}

function ledgerKey({ tenant_id, operation, key }: Omit<NewIdempotencyKey, "fingerprint" | "result">): string {
  return `${tenant_id}\n${operation}\n${key}`;
}

/** Adds the publication to the plan and the ledger, or leaves both as they were and throws its refusal. */
function admit(publication: Publication, plan: CommitPlan, ledger: Ledger): string[] {
  const taken: Ledger = new Map();
  const fresh: NewEvent[] = [];

  function once(use: PublishKeyUse | undefined, store: () => string[]): string[] {
    if (!use) return store();
    const { tenant_id, operation, key, fingerprint } = use;
    const name = ledgerKey(use);
    const first = taken.get(name) ?? ledger.get(name);
    if (first) {
      refuseOtherRequest(first.fingerprint, use);
      return first.result.split(" ");
    }
    const ids = store();
    taken.set(name, { tenant_id, operation, key, fingerprint, result: ids.join(" ") });
    return ids;
  }

  function takeUid(key: NewIdempotencyKey | undefined): void {
    if (!key) return;
    const name = ledgerKey(key);
    if (taken.has(name) || ledger.has(name)) throw new Problem("event_exists", { uid: key.key });
    taken.set(name, key);
  }

  const ids = once(publication.keyUse, () =>
    publication.drafts.flatMap((draft) =>
      once(draft.keyUse, () => {
        takeUid(uidKeyOf(draft));
        fresh.push(draft);
        return [draft.id];
      }),
    ),
  );
  plan.events.push(...fresh);
  for (const [name, key] of taken) {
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

/** Sorts what is new from what repeats a key or a uid, be it stored or taken earlier in the same commit. */
export async function planCommit(on: Queryable, publications: Publication[]): Promise<CommitPlan> {
  const uses = publications
    .flatMap(({ keyUse, drafts }) => [keyUse, ...drafts.map((draft) => draft.keyUse), ...drafts.map(uidKeyOf)])
    .filter((use) => use !== undefined);
  return planAgainst(uses.length > 0 ? await findIdempotencyKeys(on, uses, UID_OPERATION) : [], publications);
}

/**
 * The plan if no key is stored yet, which `enqueue` finds out as it stores them. Null when it would refuse a publication,
 * since the keys of that one would then go unchecked.
 */
export function planUnseen(publications: Publication[]): CommitPlan | null {
  const plan = planAgainst([], publications);
  return plan.outcomes.some((outcome) => outcome instanceof Problem) ? null : plan;
}
