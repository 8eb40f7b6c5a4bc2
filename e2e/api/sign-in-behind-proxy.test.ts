import { afterAll, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import type { Answer } from "@/e2e/support/api-client";
import { createTestDatabase } from "@/e2e/support/database";
import { startDatabaseLink } from "@/e2e/support/database-link";
import { query, refusal, times, useInstallation } from "@/e2e/support/scenario";
import { systemContext } from "@/lib/domain/context";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { inviteOperator } from "@/lib/domain/operators/invitations";
import { createPasswordResetLink } from "@/lib/domain/operators/reset-password";

const database = await createTestDatabase();
const link = await startDatabaseLink(database.url);
afterAll(() => link.cut().then(() => database.drop()));
// Every request here comes from one address, as behind a reverse proxy that names no client.
const app = await useInstallation({
  worker: false,
  env: { DATABASE_URL: link.url, CHASQUI_PUBLIC_URL: "https://hooks.example.com" },
});
const browser = app.as(undefined);
const OPERATOR = { email: "ops@example.com", password: "a long password" };
const WRONG = { password: "another password" };
const LIMITED = [429, "too_many_sign_ins"];

const signIn = (fields = {}, cookie = "") =>
  browser.send("POST", "/api/auth/sign-in/email", { ...OPERATOR, ...fields }, { cookie });
const cookiesOf = ({ headers }: Answer) => headers.getSetCookie().map((cookie) => cookie.split(";")[0]!);
const useUp = (key: string) => query(app, "update chasqui.sign_in_tries set count = 1000 where key ^@ $1", key);

const token = new URL((await createSetupLink(app.services))!).hash.slice(1);
const joined = await browser.send("POST", "/v1/operator-links/redeem", { token, name: "Operations", ...OPERATOR });
const [known = ""] = cookiesOf(joined);

beforeEach(async () => void (await query(app, "truncate chasqui.sign_in_tries")));

test("another application's BETTER_AUTH_SECRETS is not read, and cookies are for HTTPS alone", async () => {
  // better-auth starts with the first sign-in, and would refuse this.
  vi.stubEnv("BETTER_AUTH_SECRETS", "not a list of secrets");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect((await signIn()).headers.getSetCookie()).toEqual([
    expect.stringMatching(/^__Secure-chasqui-\w{8}\.session_token=.*Max-Age=1209600;.*HttpOnly; Secure/),
    expect.stringMatching(/^chasqui-\w{8}\.known_browser=.*HttpOnly; SameSite=Strict; Secure$/),
  ]);
});

test("tries that an account refuses do not use up the address", async () => {
  await signIn({ email: "other@example.com" });
  await useUp("account other@");
  // In two waves, since one address may have only so many requests in progress.
  for (const count of [55, 55]) {
    const answers = await Promise.all(times(count, () => signIn({ email: "other@example.com" })));
    expect(answers.map(refusal)).toEqual(times(count, () => LIMITED));
  }
  expect((await signIn()).status).toBe(200);
});

test.each(["address", "account"])("strangers who use up the %s keep out no browser that was let in", async (key) => {
  const [, signedIn] = cookiesOf(await signIn());
  await signIn(WRONG);
  await useUp(key);
  expect((await signIn({}, known)).status).toBe(200);
  expect((await signIn({}, `theme=dark; ${signedIn}`)).status).toBe(200);
  expect(refusal(await signIn())).toEqual(LIMITED);
});

test("the cookie counts only whole and for its own account, and is no credential", async () => {
  await signIn(WRONG);
  await useUp("address");
  expect(refusal(await signIn({ email: "other@example.com" }, known))).toEqual(LIMITED);
  expect(refusal(await signIn({}, known.replace("=", "=AAAA")))).toEqual(LIMITED);
  expect((await browser.send("GET", "/v1/me", undefined, { cookie: known })).status).toBe(401);
});

test("a known browser has ten tries too", async () => {
  const answers = await Promise.all(times(11, () => signIn(WRONG, known)));
  expect(answers.map((answer) => answer.status).sort()).toEqual([...times(10, () => 401), 429]);
});

test("a password reset voids earlier cookies, whose holders can then not lock the operator out", async () => {
  const account = { email: "reset@example.com", password: "the first password" };
  const redeem = async (url: string, password: string) => {
    const fields = { token: new URL(url).hash.slice(1), name: "Operator", password };
    return cookiesOf(await browser.send("POST", "/v1/operator-links/redeem", fields))[0]!;
  };
  const invitation = await inviteOperator(systemContext(app.services), { email: account.email, role: "support" });
  const earlier = await redeem(invitation.url, account.password);
  const password = "the second password";
  const current = await redeem((await createPasswordResetLink(app.services, account.email)).url, password);

  const answers = await Promise.all(times(11, () => signIn(account, earlier)));
  expect(answers.map((answer) => answer.status).sort()).toEqual([...times(10, () => 401), 429]);
  expect((await signIn({ ...account, password }, current)).status).toBe(200);
  expect(refusal(await signIn({ ...account, password }, earlier))).toEqual(LIMITED);
});

test("a sign-out that could not end the session says so", async () => {
  const [cookie = ""] = cookiesOf(await signIn());
  const signOut = () => browser.send("POST", "/api/auth/sign-out", undefined, { cookie });
  await query(
    app,
    `create function refuse() returns trigger language plpgsql as $$ begin raise read_only_sql_transaction; end $$;
     create trigger refuse before delete on chasqui.operator_session execute function refuse()`,
  );
  expect(refusal(await signOut())).toEqual([503, "unavailable"]);
  await query(app, "drop function refuse cascade");
  expect((await signOut()).status).toBe(200);
  expect((await browser.send("GET", "/v1/me", undefined, { cookie })).status).toBe(401);
});

test("a session that cannot be looked up is not taken for an ended one", async () => {
  const [cookie = ""] = cookiesOf(await signIn());
  await link.cut();
  onTestFinished(() => link.restore());
  expect(refusal(await browser.send("GET", "/v1/me", undefined, { cookie }))).toEqual([503, "unavailable"]);
});
