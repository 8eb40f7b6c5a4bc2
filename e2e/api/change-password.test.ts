import { expect, test } from "vitest";
import type { ApiClient } from "@/e2e/support/api-client";
import { PASSWORD, signedInOperator } from "@/e2e/support/furnished-tenant";
import { invalid, query, refusal, useInstallation } from "@/e2e/support/scenario";
import { createPasswordResetLink } from "@/lib/domain/operators/reset-password";

const app = await useInstallation({ worker: false });
await signedInOperator(app, "admin");
const browser = app.as(undefined);
const NEWER = "a newer password";

const change = (client: ApiClient, fields = {}, headers = {}) =>
  client.send(
    "POST",
    "/api/auth/change-password",
    { current_password: PASSWORD, new_password: NEWER, ...fields },
    headers,
  );
const signIn = (email: string, password: string, cookie = "") =>
  browser.send("POST", "/api/auth/sign-in/email", { email, password }, { cookie });
const cookiesOf = ({ headers }: { headers: Headers }) =>
  headers
    .getSetCookie()
    .map((each) => each.split(";")[0])
    .join("; ");
const useUpTries = (email: string) =>
  query(app, "update chasqui.sign_in_tries set count = 10 where key ^@ $1", `guesser ${email}`);

test("a change keeps this session, ends the others and a reset link, and is audited", async () => {
  const [operator, colleague] = [await signedInOperator(app, "viewer"), await signedInOperator(app, "viewer")];
  const { email, id } = operator;
  const elsewhere = app.as(undefined, { cookie: cookiesOf(await signIn(email, PASSWORD)) });
  const token = new URL((await createPasswordResetLink(app.services, email)).url).hash.slice(1);
  expect((await change(operator)).status).toBe(200);

  const answers = await Promise.all([operator, elsewhere, colleague].map((client) => client.send("GET", "/v1/me")));
  expect(answers.map(({ status }) => status)).toEqual([200, 401, 200]);
  expect(refusal(await browser.send("POST", "/v1/operator-links/inspect", { token }))).toEqual([410, "link_expired"]);
  expect([(await signIn(email, PASSWORD)).status, (await signIn(email, NEWER)).status]).toEqual([401, 200]);
  expect(await app.api.all("/v1/audit-log?action=operator.password_changed")).toMatchObject([
    { actor: { type: "operator", id }, target_id: id },
  ]);
});

test("the browser that made the change is known to the account, and those known before are not", async () => {
  const operator = await signedInOperator(app, "viewer");
  const { email } = operator;
  const before = cookiesOf(await signIn(email, PASSWORD));
  const after = cookiesOf(await change(operator));
  await signIn(email, "a guess");
  await useUpTries(email);
  expect([(await signIn(email, NEWER, before)).status, (await signIn(email, NEWER, after)).status]).toEqual([429, 200]);
});

test("a mistake is refused by name, and a wrong password counts in the sign-in limits", async () => {
  const operator = await signedInOperator(app, "viewer");
  expect(refusal(await change(operator, { new_password: "short" }))).toEqual(invalid("new_password"));
  expect(refusal(await change(operator, {}, { origin: "https://example.com" }))).toEqual([403, "cross_site_request"]);
  expect(refusal(await change(operator, { current_password: "a guess" }))).toEqual(invalid("current_password"));
  await useUpTries(operator.email);
  expect(refusal(await change(operator))).toEqual([429, "too_many_sign_ins"]);
  expect(refusal(await signIn(operator.email, PASSWORD))).toEqual([429, "too_many_sign_ins"]);
});

test("of two changes at once, one is refused", async () => {
  const operator = await signedInOperator(app, "viewer");
  const answers = await Promise.all([change(operator), change(operator, { new_password: "yet another password" })]);
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 422]);
});
