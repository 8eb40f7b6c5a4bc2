import type { Socket } from "node:net";
import type pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { freePort } from "@/e2e/support/processes";
import { query, useInstallation } from "@/e2e/support/scenario";
import { connect, type Database } from "@/lib/platform/database/connect";
import { errorCode, isDatabaseUnavailable, isDeadlock } from "@/lib/platform/database/errors";

// pg, Prisma's models, its raw queries and its commits each give the same failure another shape.

const app = await useInstallation({ worker: false });
const { db, settings, log } = app.services;

await query(
  app,
  `create function fail() returns trigger language plpgsql as $$
     begin
       if new.key = 'wait' then perform pg_sleep(60); end if;
       raise 'A row says: Connection terminated by 40P01' using errcode = new.key;
     end $$;
   create constraint trigger fail after insert on chasqui.sign_in_tries initially deferred
     for each row execute function fail()`,
);

const INSERT = "insert into chasqui.sign_in_tries values ($1, 1, now())";
const WAYS: Record<string, (db: Database, key: string) => Promise<unknown>> = {
  pg: ({ pool }, key) => pool.query(INSERT, [key]),
  "a model": ({ prisma }, key) => prisma.signInTries.create({ data: { key, count: 1, expires_at: new Date() } }),
  "a raw query": ({ prisma }, key) => prisma.$executeRawUnsafe(INSERT, key),
  "a commit": ({ prisma }, key) => prisma.$transaction((tx) => tx.$executeRawUnsafe(INSERT, key)),
};

const failureOf = (work: Promise<unknown>) => work.then(expect.unreachable, (error: unknown) => error);

describe.each(Object.entries(WAYS))("through %s", (_name, insert) => {
  test.each([
    ["40P01", { deadlock: true, unavailable: false }],
    ["23505", { deadlock: false, unavailable: false }],
    ["P0001", { deadlock: false, unavailable: false }],
    ["53300", { deadlock: false, unavailable: true }],
    ["57P03", { deadlock: false, unavailable: true }],
    ["08P01", { deadlock: false, unavailable: true }],
    ["25006", { deadlock: false, unavailable: true }],
    ["53100", { deadlock: false, unavailable: true }],
    ["57014", { deadlock: false, unavailable: true }],
    ["25P04", { deadlock: false, unavailable: true }],
    ["57P05", { deadlock: false, unavailable: true }],
    ["40001", { deadlock: false, unavailable: true }],
    ["28P01", { deadlock: false, unavailable: true }],
    ["3D000", { deadlock: false, unavailable: true }],
  ])("%s is known by its code, whatever its message quotes", async (code, kind) => {
    const error = await failureOf(insert(db, code));
    expect(errorCode(error)).toBe(code);
    expect({ deadlock: isDeadlock(error), unavailable: isDatabaseUnavailable(error) }).toEqual(kind);
  });

  test("a closed port means that the database is away", async () => {
    const away = connect({ ...settings, databaseUrl: `postgresql://app@127.0.0.1:${await freePort()}/app` }, log);
    onTestFinished(() => away.close());
    expect(isDatabaseUnavailable(await failureOf(insert(away, "P0001")))).toBe(true);
  });

  test.each(["ETIMEDOUT", "ECONNRESET", "EHOSTUNREACH", undefined])(
    "so does a socket that ends with %s",
    async (code) => {
      const own = connect(settings, log);
      onTestFinished(() => own.close());
      const acquired = new Promise<pg.Client>((resolve) => own.pool.once("acquire", resolve as () => void));
      const failure = failureOf(insert(own, "wait"));
      const client = (await acquired) as pg.Client & { processID: number };
      const sleeping = "select from pg_stat_activity where pid = $1 and wait_event = 'PgSleep'";
      await expect.poll(() => query(app, sleeping, client.processID)).toHaveLength(1);
      (client.connection.stream as Socket).destroy(
        code && Object.assign(new Error(code), { code, syscall: "read", errno: -1 }),
      );
      expect(isDatabaseUnavailable(await failure)).toBe(true);
      await query(app, "select pg_terminate_backend($1, 10000)", client.processID);
    },
  );
});

test("a transaction that outlasts Prisma's limit counts as the database being away", async () => {
  const late = db.prisma.$transaction((tx) => tx.$executeRaw`select pg_sleep(0.1)`, { timeout: 1 });
  expect(isDatabaseUnavailable(await failureOf(late))).toBe(true);
});
