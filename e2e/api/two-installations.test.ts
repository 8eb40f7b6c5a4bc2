import { expect, test } from "vitest";
import { PASSWORD, signedInOperator } from "@/e2e/support/furnished-tenant";
import type { Installation } from "@/e2e/support/installation";
import { installationForTest, query, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const { email } = await signedInOperator(app, "admin");

/** Like a browser, it keeps one cookie of each name for all of a host's ports. */
function newBrowser() {
  const jar = new Map<string, string>();
  async function send(at: Installation, method: string, path: string, body?: object) {
    const cookie = [...jar].map((pair) => pair.join("=")).join("; ");
    const { status, headers } = await at.as(undefined).send(method, path, body, { cookie });
    for (const line of headers.getSetCookie()) {
      const [, name = "", value] = /^(.*?)=([^;]*)/.exec(line)!;
      if (value) jar.set(name, value);
      else jar.delete(name);
    }
    return status;
  }
  return {
    jar,
    signIn: (at: Installation, as = email) =>
      send(at, "POST", "/api/auth/sign-in/email", { email: as, password: PASSWORD }),
    signOut: (at: Installation) => send(at, "POST", "/api/auth/sign-out"),
    statusAt: (...all: Installation[]) => Promise.all(all.map((at) => send(at, "GET", "/v1/me"))),
  };
}

/** Another database with the same secret key and the same operators, as a restore leaves it. */
async function restoredCopy() {
  const copy = await installationForTest({ worker: false });
  for (const table of ["chasqui.operator", "chasqui.operator_account", "chasqui.operator_session"]) {
    const [{ rows }] = await query(app, `select json_agg(t)::text as rows from ${table} t`);
    await query(copy, `insert into ${table} select * from json_populate_recordset(null::${table}, $1)`, rows);
  }
  return copy;
}

const anotherProcess = (env = {}) =>
  installationForTest({ worker: false, env: { DATABASE_URL: app.databaseUrl, ...env } });

test("an installation and its restored copy both stay signed in, know the browser, and sign out apart", async () => {
  const [copy, browser] = [await restoredCopy(), newBrowser()];
  await browser.signIn(app);
  await browser.signIn(copy);
  expect(await browser.statusAt(app, copy)).toEqual([200, 200]);
  expect([...browser.jar.keys()].filter((name) => name.endsWith("known_browser"))).toHaveLength(2);
  await browser.signOut(copy);
  expect(await browser.statusAt(app, copy)).toEqual([200, 401]);
});

test("so do two containers that each take themselves to be on the same port", async () => {
  const env = { CHASQUI_PUBLIC_URL: app.url, CHASQUI_SECRET_KEY: "another-secret-key-0123456789abcdef" };
  const [other, browser] = [await installationForTest({ worker: false, env }), newBrowser()];
  await browser.signIn(app);
  await browser.signIn(other, (await signedInOperator(other, "admin")).email);
  expect(await browser.statusAt(app, other)).toEqual([200, 200]);
});

test("another process with the same public URL names its cookies the same", async () => {
  const browser = newBrowser();
  await browser.signIn(app);
  const names = [...browser.jar.keys()];
  await browser.signIn(await anotherProcess({ CHASQUI_PUBLIC_URL: app.url }));
  expect([...browser.jar.keys()]).toEqual(names);
});

test("processes on different ports with no public URL share sessions, and a sign-out ends them all", async () => {
  const [second, browser] = [await anotherProcess(), newBrowser()];
  await browser.signIn(app);
  expect(await browser.statusAt(second)).toEqual([200]);
  await browser.signIn(second);
  await browser.signOut(second);
  expect(await browser.statusAt(app, second)).toEqual([401, 401]);
});

test("a session outlasts the upgrade from cookies that were named alike everywhere", async () => {
  const browser = newBrowser();
  await browser.signIn(app);
  const [name, value] = [...browser.jar][0]!;
  browser.jar.delete(name);
  browser.jar.set("chasqui.session_token", value);
  expect(await browser.statusAt(app)).toEqual([200]);
});
