import { newSubject, type Subject } from "@/e2e/lifecycle/steps";
import type { Installation } from "@/e2e/support/installation";

// Times are on the database's clock, read once the call that made the change has returned. Infinity is "not yet".

export interface ModelEvent {
  id: string;
  occurredAt: string;
  /** The number of the window in which it occurred, if any. */
  window: number | null;
  /** Whether it fell inside its window, or has been replayed. */
  meant: boolean;
}

/** What the design says must be so, worked out from the calls alone. */
export interface Model {
  /** The number of the current window; null while inactive. */
  window: number | null;
  deleted: boolean;
  failing: boolean;
  events: ModelEvent[];
  /** The deliveries that should go out, with when each was called off. */
  owed: { id: string; eventId: string; endedAt: number }[];
  gaps: { from: number; until: number }[];
  pauses: { id: string; from: number; until: number }[];
  urls: { path: string; abandonedAt: number }[];
  secrets: { value: string; issuedAt: number; revokedAt: number }[];
}

export interface Real extends Subject {
  app: Installation;
  /** The status that each request got. */
  answers: number[];
}

export interface Start {
  failing: boolean;
  resign: boolean;
}

const RETRY_SOON = { first_seconds: 0.05, factor: 1, max_seconds: 0.05, give_up_seconds: 3600 };

export async function newWorld(app: Installation, { failing, resign }: Start): Promise<{ model: Model; real: Real }> {
  const policy = { retry: RETRY_SOON, adaptive: false, replay_cooldown_seconds: 0, resign_retries: resign };
  const subject = await newSubject(app, 200, policy);
  const model: Model = {
    window: 0,
    deleted: false,
    failing,
    events: [],
    owed: [],
    gaps: [],
    pauses: [],
    urls: [{ path: "/", abandonedAt: Infinity }],
    secrets: [{ value: subject.endpoint.secret, issuedAt: 0, revokedAt: Infinity }],
  };
  const answers: number[] = [];
  // The response names its request, which ties each request to the attempt that says when it was armed.
  subject.receiver.respondWith((_request, response) => {
    const status = model.failing ? 500 : 200;
    response.writeHead(status).end(String(answers.push(status) - 1));
  });
  return { model, real: { ...subject, app, answers } };
}
