import { execFile } from "node:child_process";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { PrismaPg } from "@prisma/adapter-pg";
import { expect, onTestFinished, test } from "vitest";
import { findPrograms } from "@/cli/cluster/programs";
import { distFolder } from "@/launcher/build-lock.mjs";
import { runTool } from "@/launcher/run-program.mjs";
import { migrate } from "@/lib/platform/database/migrate";
import { schemaDifference } from "@/prisma/tools/schema-difference";
import { withSchemaEngine } from "@/prisma/tools/schema-engine";
import { eventsOf, idsOf, query, useInstallation } from "../support/scenario";
import { publishingRole } from "./application";

const app = await useInstallation();
const role = await publishingRole(app);

test("psql publishes on commit, and reports a bad argument", async () => {
  const receiver = await app.receiver();
  const { tenant_id } = await app.endpoint(receiver.url);
  const program = join(await findPrograms({}, undefined, "no"), "psql");
  const psql = (sql: string) => promisify(execFile)(program, ["-qAtX", "-c", sql, role.href]);
  const call = `select chasqui.publish(tenant_id => '${tenant_id}', type => 'invoice.paid', payload => '{"total": 10}')`;

  await psql(`begin; ${call}; rollback`);
  const { stdout } = await psql(`begin; ${call}; commit`);
  expect((await receiver.waitForRequests(1))[0]?.body.toString()).toBe('{"total": 10}');
  expect(idsOf(await eventsOf(app, tenant_id))).toEqual([stdout.trim()]);
  await expect(psql(call.replace("invoice.paid", "invoice paid!"))).rejects.toThrow(
    "chasqui.publish: type: Use letters, digits",
  );
});

const SHOP_SCHEMA = `
  generator client {
    provider = "prisma-client"
    output   = "client"
  }
  datasource db {
    provider = "postgresql"
  }
  model Invoice {
    id    Int @id
    total Int
  }`;
const SHOP_MIGRATION = 'CREATE TABLE "Invoice" ("id" INTEGER NOT NULL PRIMARY KEY, "total" INTEGER NOT NULL)';

/** What `prisma migrate deploy` asks of Prisma's engine. */
async function deployShop(path: string) {
  const migrationFile = { path: "migration.sql", content: { tag: "ok", value: SHOP_MIGRATION } } as const;
  const { appliedMigrationNames } = await withSchemaEngine(
    role.href,
    "public",
    { path, content: SHOP_SCHEMA },
    (engine) =>
      engine.applyMigrations({
        migrationsList: {
          baseDir: "migrations",
          lockfile: { path: "migration_lock.toml", content: 'provider = "postgresql"' },
          shadowDbInitScript: "",
          migrationDirectories: [{ path: "0_invoices", migrationFile }],
        },
        filters: { externalTables: [], externalEnums: [] },
      }),
  );
  return appliedMigrationNames;
}

test("a Prisma application migrates beside Chasqui, and publishes in its own transactions", async () => {
  // Inside the project, where the generated client finds its runtime.
  const folder = await mkdtemp(join(distFolder, "shop-"));
  onTestFinished(() => rm(folder, { recursive: true }));
  const schema = join(folder, "schema.prisma");
  await writeFile(schema, SHOP_SCHEMA);
  await query(app, `grant create on schema public to ${role.username}`);

  expect(await deployShop(schema)).toEqual(["0_invoices"]);
  await migrate(app.databaseUrl);
  expect(await deployShop(schema)).toEqual([]);
  expect(await schemaDifference(role.href, schema, "public")).toBeNull();
  expect(await schemaDifference(app.databaseUrl)).toBeNull();

  const env = { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath };
  await runTool("prisma", ["generate", "--no-hints", `--schema=${schema}`], { env });
  const { PrismaClient } = await import(join(folder, "client", "client.ts"));
  const prisma = new PrismaClient({ adapter: new PrismaPg(role.href) });
  onTestFinished(() => prisma.$disconnect());
  const receiver = await app.receiver();
  const { tenant_id } = await app.endpoint(receiver.url, { channels: ["eu"] });

  const pay = (data: object, type: string, afterwards = () => undefined) =>
    prisma.$transaction(async (tx: typeof prisma) => {
      const invoice = await tx.invoice.create({ data });
      const [{ id }] = await tx.$queryRaw`
        select chasqui.publish(
          tenant_id => ${tenant_id}, type => ${type}, payload => ${JSON.stringify(invoice)},
          idempotency_key => ${`paid-${invoice.id}`}, channels => ${["eu"]}, occurred_at => ${new Date().toISOString()}) as id`;
      afterwards();
      return id;
    });
  await expect(pay({ id: 1, total: 5 }, "invoice.paid", () => expect.unreachable("Declined"))).rejects.toThrow(
    "Declined",
  );
  await expect(pay({ id: 2, total: 5 }, "invoice paid!")).rejects.toThrow("chasqui.publish: type:");
  const id = await pay({ id: 3, total: 10 }, "invoice.paid");

  expect((await receiver.waitForRequests(1))[0]?.body.toString()).toBe('{"id":3,"total":10}');
  expect(idsOf(await eventsOf(app, tenant_id))).toEqual([id]);
  expect(await prisma.invoice.findMany()).toEqual([{ id: 3, total: 10 }]);
});
