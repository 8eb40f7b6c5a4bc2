import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import { invalid, refusal, useInstallation } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { newIdempotencyKey } from "@/e2e/support/furnished-tenant";
import { auditOf, DAY_SECONDS, HOURLY, newSubject, nowInDatabase, type Subject } from "./steps";

const app = await useInstallation();

const HOME_MADE = {
  algorithm: "sha512",
  key: "hex",
  content: "{id}:{body}",
  encoding: "base64",
  format: "s={signature}",
};
const mac = (algorithm: string, key: string | Buffer, content: string) => createHmac(algorithm, key).update(content);

type Sign = (parts: { id: string; time: string; body: string }, secrets: string[]) => string;

const FORMATS = {
  standard: ({ id, time, body }, secrets) =>
    secrets
      .map(
        (secret) =>
          `v1,${mac("sha256", Buffer.from(secret.slice(6), "base64"), `${id}.${time}.${body}`).digest("base64")}`,
      )
      .join(" "),
  timestamped: ({ time, body }, secrets) =>
    [`t=${time}`, ...secrets.map((secret) => `v1=${mac("sha256", secret, `${time}.${body}`).digest("hex")}`)].join(),
  body: ({ body }, [secret = ""]) => mac("sha256", secret, body).digest("hex"),
  "home-made": ({ id, body }, [secret = ""]) =>
    `s=${mac("sha512", Buffer.from(secret, "hex"), `${id}:${body}`).digest("base64")}`,
} satisfies Record<string, Sign>;
type Format = keyof typeof FORMATS;

function expectSigned(request: ReceivedRequest | undefined, format: Format, secrets: string[]) {
  const header = (name: string) => String(request?.headers[`webhook-${name}`]);
  const parts = { id: header("id"), time: header("timestamp"), body: String(request?.body) };
  expect(header("signature")).toBe(FORMATS[format](parts, secrets));
}

async function nextRequest(subject: Subject) {
  await subject.attempt();
  return subject.receiver.requests.at(-1);
}

const signing = (format: Format) => newSubject(app, 200, { signature: format === "home-made" ? HOME_MADE : format });

test.each(["standard", "timestamped"] as const)(
  "%s carries every live secret for a day, newest first, until one is revoked",
  async (format) => {
    const subject = await signing(format);
    const first = subject.endpoint.secret;
    expectSigned(await nextRequest(subject), format, [first]);
    const second = await subject.post("secret/rotate");
    expect(Date.parse(second.previous_expires_at) - Date.parse(second.signs_from)).toBe(DAY_SECONDS * 1000);
    const third = await subject.post("secret/rotate");
    expectSigned(await nextRequest(subject), format, [third.secret, second.secret, first]);
    const last = await subject.post("secret/rotate", { overlap_seconds: 0 });
    expectSigned(await nextRequest(subject), format, [last.secret]);
    expect((await app.api.ok("GET", subject.path)).rotation).toBeNull();
  },
);

test.each(["body", "home-made"] as const)(
  "%s switches at once, or keeps the old secret until signs_from",
  async (format) => {
    const subject = await signing(format);
    const second = await subject.post("secret/rotate");
    expectSigned(await nextRequest(subject), format, [second.secret]);
    const third = await subject.post("secret/rotate", { overlap_seconds: 3600 });
    expect(third.signs_from).toBe(third.previous_expires_at);
    expectSigned(await nextRequest(subject), format, [second.secret]);
  },
);

test.each(["standard", "body"] as const)(
  "under %s, an overlap ends by itself in a worker that knows the endpoint",
  async (format) => {
    const subject = await signing(format);
    const { secret, previous_expires_at } = await subject.post("secret/rotate", { overlap_seconds: 0.5 });
    await subject.attempt();
    // The worker dates a secret from when its claim came back, which is a little later.
    await expect.poll(() => nowInDatabase(app)).toBeGreaterThan(Date.parse(previous_expires_at) + 250);
    expectSigned(await nextRequest(subject), format, [secret]);
  },
);

test("a frozen signature outlasts an overlap, but not its secret's revocation", async () => {
  const subject = await newSubject(app, 500, { ...HOURLY, resign_retries: false });
  const event = await subject.attempt();
  await subject.post("secret/rotate");
  await subject.post("retry");
  await expect.poll(() => subject.deliveries()).toMatchObject([{ status: "retrying", attempts: 2 }]);
  const { secret } = await subject.post("secret/rotate", { overlap_seconds: 0 });
  await skipToRetry(app, event.deliveries[0].id);
  const [first, second, third] = await subject.receiver.waitForRequests(3);
  expect(second?.headers["webhook-signature"]).toBe(first?.headers["webhook-signature"]);
  expectSigned(third, "standard", [secret]);
});

test("a brought secret must suit the policy, at a rotation and at a change of policy", async () => {
  const secret = "a secret that is not base64!";
  const standard = await signing("standard");
  expect(refusal(await app.api.send("POST", `${standard.path}/secret/rotate`, { secret }))).toEqual(invalid("secret"));
  expectSigned(await nextRequest(standard), "standard", [standard.endpoint.secret]);

  const subject = await signing("body");
  expect(await subject.post("secret/rotate", { secret })).toMatchObject({ secret });
  expect(refusal(await app.api.send("PATCH", subject.path, { policy: "standard" }))).toEqual(invalid("policy"));
  expectSigned(await nextRequest(subject), "body", [secret]);
});

test("a repeated rotation rotates once, and the reveal gives the newest secret and is audited", async () => {
  const subject = await newSubject(app);
  const key = newIdempotencyKey();
  const [rotated, repeat] = await Promise.all([1, 2].map(() => subject.post("secret/rotate", {}, key)));
  expect(repeat).toEqual(rotated);
  expect(await app.api.ok("GET", `${subject.path}/secret`)).toEqual(rotated);
  for (const action of ["secret.rotated", "secret.revealed"]) {
    const entries = await auditOf(app, subject.endpoint.id, action);
    expect(entries).toMatchObject([{ actor: { type: "api_key" } }]);
    expect(JSON.stringify(entries)).not.toContain(rotated.secret);
  }
});

test("an eleventh live secret is refused, and revoking makes room", async () => {
  const subject = await newSubject(app);
  for (let live = 1; live < 10; live++) await subject.post("secret/rotate");
  expect(refusal(await app.api.send("POST", `${subject.path}/secret/rotate`, {}))).toEqual([409, "too_many_secrets"]);
  const { secret } = await subject.post("secret/rotate", { overlap_seconds: 0 });
  expectSigned(await nextRequest(subject), "standard", [secret]);
});

test("a secret that is still live cannot be the new one, however it is spelled and through either API", async () => {
  const subject = await newSubject(app);
  const { id, tenant_id, secret: older } = subject.endpoint;
  const current = `whsec_${btoa("a key that somebody brought along")}`;
  const key = newIdempotencyKey();
  const rotated = await subject.post("secret/rotate", { secret: current }, key);

  for (const secret of [current, current.slice(6), older, older.slice(6)]) {
    const answer = await app.api.send("POST", `${subject.path}/secret/rotate`, { secret, overlap_seconds: 0 });
    expect(refusal(answer)).toEqual(invalid("secret"));
    expect(answer.body.detail).toContain("in use already");
  }
  const svix = await app.api.send("POST", `/api/v1/app/${tenant_id}/endpoint/${id}/secret/rotate`, { key: current });
  expect([svix.status, svix.body.detail[0].loc]).toEqual([422, ["body", "key"]]);

  expect(await subject.post("secret/rotate", { secret: current }, key)).toEqual(rotated);
  expect(await app.api.ok("GET", `${subject.path}/secret`)).toEqual(rotated);
  expect(await auditOf(app, id, "secret.rotated")).toHaveLength(1);
});

test("a hex secret in the other case is the same secret", async () => {
  const secret = "c0ffee".repeat(8);
  const { path } = await newSubject(app, 200, { signature: HOME_MADE }, { secret });
  const answer = await app.api.send("POST", `${path}/secret/rotate`, { secret: secret.toUpperCase() });
  expect(refusal(answer)).toEqual(invalid("secret"));
});
