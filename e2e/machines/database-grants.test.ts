import { randomUUID } from "node:crypto";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { createEmptyDatabase } from "@/e2e/support/database";
import { testEnvironment } from "@/e2e/support/installation";
import { withServices } from "@/cli/with-services";
import { withClient } from "@/lib/platform/database/with-client";
import { loadSettings } from "@/lib/platform/settings";

const { escapeIdentifier: quote } = pg;

function start(url: string, env = {}): Promise<unknown> {
  const settings = loadSettings({ ...testEnvironment(url), ...env });
  return withServices(settings, ({ db }) => db.prisma.tenant.create({ data: { id: randomUUID(), name: "Acme" } }));
}

async function newDatabase() {
  const database = await createEmptyDatabase();
  onTestFinished(() => database.drop());
  const administer = (sql: string) => withClient(database.url, (client) => client.query(sql));
  return {
    url: database.url,
    name: quote(new URL(database.url).pathname.slice(1)),
    administer,
    async newRole() {
      const name = `Web "hooks" ${randomUUID()}`;
      await administer(`create role ${quote(name)} login`);
      return { name: quote(name), url: `${database.url}&user=${encodeURIComponent(name)}` };
    },
    /** Runs the statements that a refused start gives, checks that it then works, and gives them. */
    async followAdvice(url: string, env = {}) {
      const refusal = await start(url, env).then(expect.unreachable, (error: Error) => error.message);
      const statements = refusal.split("run:\n")[1] ?? expect.unreachable(refusal);
      await administer(statements);
      await start(url, env);
      return statements.split("\n");
    },
  };
}

test("a role that may not create the schema is told the grant", async () => {
  const database = await newDatabase();
  const role = await database.newRole();
  expect(await database.followAdvice(role.url)).toEqual([`GRANT CREATE ON DATABASE ${database.name} TO ${role.name};`]);
});

test("so is one that may not create in the schema that was made for it", async () => {
  const database = await newDatabase();
  const role = await database.newRole();
  await database.administer("create schema chasqui");
  expect(await database.followAdvice(role.url)).toEqual([
    `GRANT USAGE, CREATE ON SCHEMA chasqui TO ${role.name} WITH GRANT OPTION;`,
  ]);
});

test("so is one that may not connect", async () => {
  const database = await newDatabase();
  const role = await database.newRole();
  await database.administer(
    `revoke connect on database ${database.name} from public; grant create on database ${database.name} to ${role.name}`,
  );
  expect(await database.followAdvice(role.url)).toEqual([
    `GRANT CONNECT ON DATABASE ${database.name} TO ${role.name};`,
  ]);
});

test("where another role migrates and so owns the tables, the advice is to join it", async () => {
  const database = await newDatabase();
  const [owner, role] = [await database.newRole(), await database.newRole()];
  await database.followAdvice(owner.url);
  const advice = await database.followAdvice(role.url, { CHASQUI_DIRECT_DATABASE_URL: owner.url });
  expect(advice).toContain(`GRANT ${owner.name} TO ${role.name};`);
});

test("where a superuser owns them, as after a restore, the advice is to hand them over", async () => {
  const database = await newDatabase();
  const role = await database.newRole();
  await start(database.url);
  const advice = await database.followAdvice(role.url);
  expect(advice).toContain(`ALTER TABLE chasqui.event OWNER TO ${role.name};`);
  expect(advice.join()).not.toContain("postgres");
  // This replaces chasqui.publish, which only its owner may.
  await start(role.url, { CHASQUI_MAX_PAYLOAD_BYTES: "2048" });
});
