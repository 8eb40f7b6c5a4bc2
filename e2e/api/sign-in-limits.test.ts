import { beforeEach, expect, test } from "vitest";
import { PASSWORD, signedInOperator } from "@/e2e/support/furnished-tenant";
import { installationForTest, query, times, useInstallation } from "@/e2e/support/scenario";

// The tests stand where a reverse proxy would: on loopback, naming each client in X-Forwarded-For.
const app = await useInstallation({ worker: false });
const { email } = await signedInOperator(app, "admin");
const RIGHT = { email, password: PASSWORD };
const WRONG = { email, password: "another password" };

async function signIn(client: string, body: object, at = app) {
  return (await at.as(undefined).send("POST", "/api/auth/sign-in/email", body, { "x-forwarded-for": client })).status;
}

const madeUp = (n: number) => ({ ...WRONG, email: `nobody-${n}@example.com` });
/** Hashing a hundred passwords would take seconds. */
const skipTo = (count: number, key: string, at = app) =>
  query(at, "update chasqui.sign_in_tries set count = $1 where key ^@ $2", count, key);

beforeEach(async () => void (await query(app, "truncate chasqui.sign_in_tries")));

test.each([
  ["a public client", "203.0.113.7", "198.51.100.1, 203.0.113.7:4000", "203.0.113.8"],
  ["a private client", "10.1.1.1", "::ffff:10.1.1.1", "10.1.1.2"],
  ["an IPv6 client", "2001:db8:0:1::1", "2001:db8:0:1:ffff::2", "2001:db8:0:2::1"],
])("100 tries at made-up accounts limit only %s", async (_name, client, disguised, other) => {
  await signIn(client, madeUp(0));
  await skipTo(99, "address");
  expect([await signIn(client, madeUp(1)), await signIn(client, madeUp(2))]).toEqual([401, 429]);
  expect([await signIn(disguised, RIGHT), await signIn(other, RIGHT)]).toEqual([429, 200]);
});

test("one client that guesses at an account keeps nobody else out, even as its minute turns", async () => {
  const guess = async () => (await Promise.all(times(15, () => signIn("203.0.113.7", WRONG)))).sort();
  const tenThenRefused = [...times(10, () => 401), ...times(5, () => 429)];
  expect(await guess()).toEqual(tenThenRefused);
  await query(app, "update chasqui.sign_in_tries set expires_at = now() where key ^@ 'guesser'");
  expect(await guess()).toEqual(tenThenRefused);
  expect([await signIn("203.0.113.8", RIGHT), await signIn("203.0.113.7", RIGHT)]).toEqual([200, 429]);
});

test("many clients together have 30 guesses at an account", async () => {
  await signIn("203.0.113.1", WRONG);
  await skipTo(29, "account");
  expect([await signIn("203.0.113.2", WRONG), await signIn("203.0.113.3", WRONG)]).toEqual([401, 429]);
});

test("with no trusted proxy, the header counts for nothing", async () => {
  const direct = await installationForTest({ worker: false, env: { CHASQUI_TRUSTED_PROXIES: "none" } });
  await signIn("203.0.113.1", madeUp(0), direct);
  await skipTo(100, "address", direct);
  expect(await signIn("203.0.113.2", madeUp(1), direct)).toBe(429);
});
