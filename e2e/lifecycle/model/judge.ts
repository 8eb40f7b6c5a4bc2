import { expect } from "vitest";
import { verifies } from "@/e2e/lifecycle/steps";
import type { Json } from "@/e2e/support/api-client";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import { attemptsOf } from "@/e2e/support/scenario";
import type { Model, Real } from "./world";

/** A request armed before a change may arrive after it, so each is held to what had changed when it was armed. */
function faultsOf(model: Model, request: ReceivedRequest, attempt: Json, resign: boolean): string[] {
  const armedAt = Date.parse(attempt.started_at);
  const owed = model.owed.find(({ id }) => id === attempt.delivery_id);
  const url = model.urls.find(({ path }) => path === request.path);
  const signers = model.secrets.filter(({ value }) => verifies(request, value));
  const live = model.secrets.filter(({ issuedAt, revokedAt }) => issuedAt < armedAt && revokedAt === Infinity);
  const faults = {
    "sent from outside its window": owed?.eventId !== request.headers["webhook-id"],
    "armed while inactive": model.gaps.some(({ from, until }) => from < armedAt && armedAt < until),
    "armed while paused": model.pauses.some(({ from, until }) => from < armedAt && armedAt < until),
    "armed after it was called off": owed !== undefined && owed.endedAt < armedAt,
    "armed for an abandoned URL": url === undefined || url.abandonedAt < armedAt,
    "signed with a revoked secret": signers.some(({ revokedAt }) => revokedAt < armedAt),
    "signed with no known secret": signers.length === 0,
    "not signed with a live secret": resign && live.some((secret) => !signers.includes(secret)),
  };
  return Object.entries(faults).flatMap(([fault, found]) => (found ? [`${attempt.delivery_id}: ${fault}`] : []));
}

/** Holds everything that the receiver got against the model, once nothing is pending. */
export async function judge(model: Model, real: Real, resign: boolean): Promise<void> {
  const attempts = (await Promise.all(model.events.map((event) => attemptsOf(real.app, event)))).flat();
  const byRequest = new Map(attempts.map((attempt) => [attempt.response_body, attempt]));
  const { requests } = real.receiver;
  expect(attempts).toHaveLength(requests.length);

  const faults: string[] = [];
  const taken: string[] = [];
  for (const [index, request] of requests.entries()) {
    const attempt = byRequest.get(String(index));
    faults.push(...faultsOf(model, request, attempt, resign));
    if (real.answers[index] === 200) taken.push(attempt.delivery_id);
  }
  for (const { id, endedAt } of model.owed) {
    const count = taken.filter((other) => other === id).length;
    if (count === 0 && endedAt === Infinity) faults.push(`${id}: lost`);
    if (count > 1) faults.push(`${id}: sent again after a success`);
  }
  expect(faults).toEqual([]);
  expect((await real.deliveries("status=delivered")).map(({ id }) => id).sort()).toEqual(taken.sort());
}
