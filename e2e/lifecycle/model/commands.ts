import fc from "fast-check";
import { expect } from "vitest";
import { inSeconds, isDrained, nowInDatabase } from "@/e2e/lifecycle/steps";
import { NOT_FOUND, refusal } from "@/e2e/support/scenario";
import { outwaitClaims } from "@/lib/queue/dispatch/claim-fence";
import type { Model, Real } from "./world";

type Command = fc.AsyncCommand<Model, Real>;

function command(name: string, check: Command["check"], run: Command["run"]): Command {
  return { toString: () => name, check, run };
}

const always = (): boolean => true;
const exists = (model: Model): boolean => !model.deleted;

const inForce = (model: Model): Model["pauses"] => model.pauses.filter(({ until }) => until === Infinity);
const isPaused = (model: Model): boolean => inForce(model).length > 0;

/** Counts back from the newest, and wraps round. */
function pick<Item>(items: Item[], age: number): Item {
  const item = items.at(-1 - (age % items.length));
  if (item === undefined) throw new Error("There is nothing to pick");
  return item;
}

async function callOff(real: Real, deliveries: Model["owed"]): Promise<void> {
  const now = await nowInDatabase(real.app);
  for (const delivery of deliveries) delivery.endedAt = Math.min(delivery.endedAt, now);
}

/** An event occurs now, long ago, or at the same time as an earlier one. */
function publish(when: "now" | "long ago" | number): Command {
  const check = (model: Model): boolean => typeof when !== "number" || model.events.length > 0;
  return command(`publish(${when})`, check, async (model, real) => {
    const fixed = {
      now: { window: model.window, occurredAt: undefined },
      "long ago": { window: null, occurredAt: inSeconds(-3600) },
    };
    const { window, occurredAt } = typeof when === "number" ? pick(model.events, when) : fixed[when];
    const event = await real.publish({ occurred_at: occurredAt });
    const meant = !model.deleted && window !== null && window === model.window;
    model.events.push({ id: event.id, occurredAt: event.occurred_at, window, meant });
    const status = !meant ? "skipped" : isPaused(model) ? "held" : "queued";
    expect(event.deliveries).toMatchObject(model.deleted ? [] : [{ status }]);
    if (meant) model.owed.push({ id: event.deliveries[0].id, eventId: event.id, endedAt: Infinity });
  });
}

export const activate = command("activate", exists, async (model, real) => {
  if (model.window === null) {
    pick(model.gaps, 0).until = await nowInDatabase(real.app);
    model.window = model.gaps.length;
  }
  await real.post("activate");
});

const deactivate = command("deactivate", exists, async (model, real) => {
  await real.post("deactivate");
  if (model.window !== null) model.gaps.push({ from: await nowInDatabase(real.app), until: Infinity });
  model.window = null;
});

function pause(scope: "tenant" | "endpoint"): Command {
  return command(`pause(${scope})`, exists, async (model, { app, endpoint }) => {
    const target = scope === "tenant" ? { tenant_id: endpoint.tenant_id } : { endpoint_id: endpoint.id };
    const { id } = await app.api.ok("POST", "/v1/pauses", { reason: "Maintenance", ...target });
    model.pauses.push({ id, from: await nowInDatabase(app), until: Infinity });
  });
}

export const resume = command(
  "resume",
  (model) => exists(model) && isPaused(model),
  async (model, { app }) => {
    const newest = pick(inForce(model), 0);
    newest.until = await nowInDatabase(app);
    // A claim is dated as it begins, and one that began by now could otherwise still see the pause end.
    await outwaitClaims(app.services.db);
    await app.api.ok("DELETE", `/v1/pauses/${newest.id}`);
  },
);

function changeUrl(pending: "follow" | "stop"): Command {
  return command(`changeUrl(${pending})`, exists, async (model, real) => {
    const path = `/${model.urls.length}`;
    await real.change({ url: real.receiver.url + path, pending });
    pick(model.urls, 0).abandonedAt = await nowInDatabase(real.app);
    model.urls.push({ path, abandonedAt: Infinity });
    if (pending === "stop") await callOff(real, model.owed);
  });
}

function rotate(revoke: boolean): Command {
  const check = (model: Model): boolean => exists(model) && (revoke || model.secrets.length < 10);
  return command(`rotate(${revoke ? "revoke" : "overlap"})`, check, async (model, real) => {
    const { secret } = await real.post("secret/rotate", { overlap_seconds: revoke ? 0 : 3600 });
    const now = await nowInDatabase(real.app);
    if (revoke) for (const older of model.secrets) older.revokedAt = Math.min(older.revokedAt, now);
    model.secrets.push({ value: secret, issuedAt: now, revokedAt: Infinity });
  });
}

function setReceiver(failing: boolean): Command {
  return command(failing ? "fail" : "heal", always, (model) => Promise.resolve(void (model.failing = failing)));
}

/** Lets the worker get on, by one request if there is any to make. */
const wait = command(
  "wait",
  (model) => model.window !== null && !isPaused(model),
  async (_model, { app, endpoint, answers }) => {
    const before = answers.length;
    await expect.poll(async () => answers.length > before || isDrained(app, endpoint.id), { interval: 10 }).toBe(true);
  },
);

function replay(age: number, outside_window: boolean): Command {
  const check = (model: Model): boolean => model.events.length > 0;
  return command(`replay(${age}, outside_window: ${outside_window})`, check, async (model, real) => {
    const event = pick(model.events, age);
    const answer = await real.replay(event, { outside_window });
    if (model.deleted) expect(refusal(answer)).toEqual(NOT_FOUND);
    else if (model.window === null) expect(refusal(answer)).toEqual([409, "endpoint_inactive"]);
    else if (!event.meant && !outside_window) expect(refusal(answer)).toEqual([409, "outside_activation_window"]);
    // Whether an earlier delivery is still pending is the worker's affair.
    else if (event.meant && answer.status !== 202) expect(refusal(answer)).toEqual([409, "replay_pending_work"]);
    else {
      expect(answer.status).toBe(202);
      event.meant = true;
      model.owed.push({ id: answer.body.id, eventId: event.id, endedAt: Infinity });
    }
  });
}

function cancel(age: number): Command {
  const check = (model: Model): boolean => model.owed.length > 0;
  return command(`cancel(${age})`, check, async (model, real) => {
    const delivery = pick(model.owed, age);
    const answer = await real.app.api.send("POST", `/v1/deliveries/${delivery.id}/cancel`);
    if (answer.status === 200) await callOff(real, [delivery]);
    else expect(refusal(answer)).toEqual([409, "delivery_not_pending"]);
  });
}

const remove = command("delete", exists, async (model, real) => {
  await real.app.api.ok("DELETE", real.path);
  await callOff(real, model.owed);
  model.deleted = true;
  model.window = null;
});

const age = fc.nat(5);

const WEIGHTED: [weight: number, arbitrary: fc.Arbitrary<Command>][] = [
  [14, fc.constant(publish("now"))],
  [6, fc.oneof(fc.constant("long ago" as const), age, age).map(publish)],
  [8, fc.constant(activate)],
  [4, fc.constant(deactivate)],
  [3, fc.constantFrom("tenant", "endpoint").map(pause)],
  [8, fc.constant(resume)],
  [6, fc.constantFrom("follow", "stop").map(changeUrl)],
  [6, fc.boolean().map(rotate)],
  [6, fc.constantFrom(true, true, false).map(setReceiver)],
  [8, fc.constant(wait)],
  [8, fc.tuple(age, fc.boolean()).map((choice) => replay(...choice))],
  [3, age.map(cancel)],
  [1, fc.constant(remove)],
];

export const commands = fc.commands([fc.oneof(...WEIGHTED.map(([weight, arbitrary]) => ({ weight, arbitrary })))], {
  maxCommands: 50,
  size: "max",
});
