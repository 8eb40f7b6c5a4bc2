/** Fewer tenants than this can lose their receivers together by chance. */
const TENANTS_TO_SUSPECT = 5;

/** The last request to one endpoint. */
export interface LastRequest {
  tenantId: string;
  at: number;
  /** Whether anything came back, be it an error status or a bad certificate. */
  answered: boolean;
}

/**
 * Whether our own network seems to be down: many tenants have gone silent, and fewer have answered since. Answers from
 * before the silence prove nothing, and the median time keeps one old timeout from dating it too early.
 */
export function seemsCutOff(requests: LastRequest[]): boolean {
  const unanswered = requests.filter(({ answered }) => !answered).toSorted((a, b) => a.at - b.at);
  const silentSince = unanswered[Math.floor(unanswered.length / 2)]?.at ?? Infinity;
  const reached = new Set(
    requests.flatMap(({ tenantId, at, answered }) => (answered && at >= silentSince ? [tenantId] : [])),
  );
  const silent = new Set(unanswered.map(({ tenantId }) => tenantId).filter((tenantId) => !reached.has(tenantId)));
  return silent.size >= TENANTS_TO_SUSPECT && silent.size > reached.size;
}
