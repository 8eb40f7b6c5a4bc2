import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, afterEach, expect, onTestFinished, test, vi } from "vitest";
import { createAuthority, createCertificate } from "@/e2e/support/certificates";
import { startOwnCluster } from "@/e2e/support/own-cluster";
import { freePort } from "@/e2e/support/processes";
import { deliveryOnce, installationForTest, query } from "@/e2e/support/scenario";
import { listenOnFreePort } from "@/cli/listen-on";
import { connect } from "@/lib/platform/database/connect";
import { outageOf } from "@/lib/platform/database/errors";
import { migrate } from "@/lib/platform/database/migrate";
import { withClient } from "@/lib/platform/database/with-client";

const [authority, stranger] = await Promise.all([createAuthority(), createAuthority()]);
// It is for 127.0.0.1, and so not for localhost.
const certificate = await createCertificate({ authority });
const ours = await createCertificate({ authority, hostName: "client" });

const folder = mkdtempSync(join(tmpdir(), "chasqui-urls-"));
const FILES = {
  "ca+.crt": authority.cert,
  "stranger.crt": stranger.cert,
  "client.crt": ours.cert,
  "client.key": ours.key,
  "trusting/.postgresql/root.crt": authority.cert,
  "distrusting/.postgresql/root.crt": stranger.cert,
  "identified/.postgresql/postgresql.crt": ours.cert,
  "identified/.postgresql/postgresql.key": ours.key,
};
for (const [name, text] of Object.entries(FILES)) {
  mkdirSync(join(folder, name, ".."), { recursive: true });
  writeFileSync(join(folder, name), text, { mode: 0o600 });
}

const [secure, plain] = await Promise.all([
  startOwnCluster({
    "server.crt": certificate.cert,
    "server.key": certificate.key,
    "root.crt": authority.cert,
    "postgresql.auto.conf": "ssl = on\nssl_ca_file = 'root.crt'\n",
    "pg_hba.conf": `local all all trust
      hostssl all tls_only 127.0.0.1/32 trust
      hostnossl all plain_only 127.0.0.1/32 trust
      hostssl all certified 127.0.0.1/32 trust clientcert=verify-ca
      host all scram 127.0.0.1/32 scram-sha-256
      host all clear 127.0.0.1/32 password
      host all postgres 127.0.0.1/32 trust\n`,
  }),
  startOwnCluster({
    "postgresql.auto.conf": "default_transaction_read_only = on\n",
    "pg_hba.conf": "host all all 127.0.0.1/32 trust\n",
  }),
]);
await withClient(secure.url, (client) =>
  client.query(`create role tls_only login superuser; create role plain_only login; create role certified login;
                create role scram login password 'a+b@c'; create role clear login password 'a+b@c'`),
);
afterEach(() => void vi.unstubAllEnvs());
afterAll(async () => {
  await Promise.all([secure.close(), plain.close()]);
  rmSync(folder, { recursive: true });
});

const PLACES: Record<string, string> = {
  SECURE: `127.0.0.1:${secure.port}`,
  MISNAMED: `localhost:${secure.port}`,
  PLAIN: `127.0.0.1:${plain.port}`,
  CLOSED: `127.0.0.1:${await freePort()}`,
  SOCKET: `${encodeURIComponent(secure.folder)}:${secure.port}`,
  FILES: folder,
};
const filledIn = (text: string) => text.replaceAll(/[A-Z]{5,}/g, (name) => PLACES[name] ?? name);

/** A URL with the user and database `postgres`, unless it names others. */
function urlOf(short: string): string {
  const [address = "", parameters] = filledIn(short).split("?");
  return `postgresql://${address.includes("@") ? "" : "postgres@"}${address}/postgres${parameters ? `?${parameters}` : ""}`;
}

const HOW = `select case when ssl then 'tls' else 'plain' end as how from pg_stat_ssl where pid = pg_backend_pid()`;

function askPsql(url: string, sql = HOW): Promise<string> {
  return promisify(execFile)(join(secure.programs, "psql"), ["-XAtw", "-c", sql, url]).then(
    ({ stdout }) => stdout.trim(),
    () => "refused",
  );
}

function askChasqui(url: string, sql = HOW): Promise<string> {
  return withClient(url, async (client) => (await client.query(sql)).rows[0].how).catch(() => "refused");
}

function useEnvironment(env: Record<string, string> = {}): void {
  for (const name of Object.keys(process.env)) if (name.startsWith("PG")) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries({ HOME: folder, ...env })) vi.stubEnv(name, filledIn(value));
}

test.each<[string, string, Record<string, string>?]>([
  ["SECURE", "tls"],
  ["PLAIN", "plain"],
  ["SECURE?keepalives_interval=10&keepalives_count=3&tcp_user_timeout=9000", "tls"],
  ["SECURE?host=unknown.invalid&hostaddr=127.0.0.1", "tls"],
  ["SECURE?sslmode=disable", "plain"],
  ["tls_only@SECURE?sslmode=disable", "refused"],
  ["SECURE?sslmode=allow", "plain"],
  ["tls_only@SECURE?sslmode=allow", "tls"],
  ["SECURE?sslmode=prefer", "tls"],
  ["PLAIN?sslmode=prefer", "plain"],
  ["plain_only@SECURE", "plain"],
  ["SECURE?sslrootcert=FILES/stranger.crt", "plain"],
  ["SECURE?sslmode=require", "tls"],
  ["PLAIN?sslmode=require", "refused"],
  ["PLAIN?ssl=true", "refused"],
  ["plain_only@SECURE?sslmode=require", "refused"],
  ["MISNAMED?sslmode=require&sslrootcert=FILES/ca+.crt", "tls"],
  ["SECURE?sslmode=require&sslrootcert=FILES/stranger.crt", "refused"],
  ["SECURE?sslmode=require&sslrootcert=FILES/missing.crt", "tls"],
  ["SECURE?sslmode=require", "refused", { HOME: "FILES/distrusting" }],
  ["SECURE?sslmode=verify-ca", "refused"],
  ["MISNAMED?sslmode=verify-ca&sslrootcert=FILES/ca+.crt", "tls"],
  ["SECURE?sslmode=verify-ca&sslrootcert=FILES/stranger.crt", "refused"],
  ["SECURE?sslmode=verify-full", "refused"],
  ["SECURE?sslmode=verify-full&hostaddr=127.0.0.1", "tls", { HOME: "FILES/trusting" }],
  ["SECURE?sslmode=verify-full&hostaddr=127.0.0.1&host=other.invalid", "refused", { HOME: "FILES/trusting" }],
  ["SECURE?sslmode=verify-full", "tls", { HOME: "FILES/trusting" }],
  ["SECURE?sslmode=verify-full", "tls", { PGSSLROOTCERT: "FILES/ca+.crt" }],
  ["SECURE?sslmode=verify-full&sslrootcert=FILES/missing.crt", "refused"],
  ["MISNAMED?sslmode=verify-full&sslrootcert=FILES/ca+.crt", "refused"],
  ["SECURE", "plain", { PGSSLMODE: "disable" }],
  ["PLAIN", "refused", { PGSSLMODE: "require" }],
  ["SECURE?sslmode=require", "tls", { PGSSLMODE: "disable" }],
  ["SOCKET?sslmode=verify-full", "plain"],
  ["certified@SECURE", "refused"],
  ["certified@SECURE?sslcert=FILES/client.crt&sslkey=FILES/client.key", "tls"],
  ["certified@SECURE", "tls", { HOME: "FILES/identified" }],
  ["scram:a+b%40c@SECURE?channel_binding=require", "tls"],
  ["scram@SECURE?password=a+b%40c&channel_binding=disable", "tls"],
  ["scram:wrong@SECURE", "refused"],
  ["scram:a+b%40c@SECURE?channel_binding=require&sslmode=disable", "refused"],
  ["clear:a+b%40c@SECURE", "tls"],
  ["clear:a+b%40c@SECURE?channel_binding=require", "refused"],
  ["SECURE?channel_binding=require", "refused"],
  ["CLOSED,SECURE", "tls"],
  ["PLAIN,SECURE", "plain"],
  ["PLAIN,SECURE?target_session_attrs=read-write", "tls"],
  ["PLAIN,SECURE?target_session_attrs=primary", "plain"],
  ["PLAIN?target_session_attrs=read-write", "refused"],
  ["postgres:x@SECURE,PLAIN?user=scram", "refused"],
])("%s is %s, as for psql, with %j", async (short, expected, env) => {
  useEnvironment(env);
  const [psql, chasqui] = await Promise.all([askPsql(urlOf(short)), askChasqui(urlOf(short))]);
  expect({ psql, chasqui }).toEqual({ psql: expected, chasqui: expected });
});

// psql knows this from version 16 on.
test.each([
  ["SECURE", "FILES/ca+.crt", "tls"],
  ["MISNAMED", "FILES/ca+.crt", "refused"],
  ["SECURE", "FILES/stranger.crt", "refused"],
  ["PLAIN", "FILES/ca+.crt", "refused"],
])("with sslrootcert=system, %s and a system that trusts %s is %s", async (place, SSL_CERT_FILE, expected) => {
  useEnvironment({ SSL_CERT_FILE });
  expect(await askChasqui(urlOf(`${place}?sslrootcert=system`))).toBe(expected);
});

test("the session gets the URL's options, name and database", async () => {
  useEnvironment();
  const url = urlOf("SECURE?options=-c%20work_mem%3D7MB&application_name=a+b&dbname=template1");
  const sql =
    "select concat_ws(' ', current_setting('work_mem'), current_setting('application_name'), current_database()) as how";
  expect([await askPsql(url, sql), await askChasqui(url, sql)]).toEqual(Array(2).fill("7MB a+b template1"));
});

test("a server that says nothing is left after connect_timeout, for the next", async () => {
  useEnvironment();
  const silent = createServer((socket) => socket.resume());
  const place = `127.0.0.1:${await listenOnFreePort(silent)}`;
  onTestFinished(() => void silent.close());
  await expect(withClient(urlOf(`${place}?connect_timeout=1`), vi.fn())).rejects.toThrow(/: No answer in 1 s$/);
  expect(await askChasqui(urlOf(`${place},SECURE?connect_timeout=2`))).toBe("tls");
});

test.each([
  ["PLAIN?sslmode=require", /does not support SSL/],
  ["SECURE?sslmode=verify-ca", /needs a root certificate.*sslrootcert=system/],
  ["MISNAMED?sslmode=verify-full&sslrootcert=FILES/ca+.crt", /does not match/],
  ["scram:wrong@SECURE", /: password authentication failed for user "scram"$/],
  ["SECURE?channel_binding=require", /channel_binding=require/],
])("%s is refused with its cause", async (short, cause) => {
  useEnvironment();
  await expect(withClient(urlOf(short), vi.fn())).rejects.toThrow(cause);
});

test("migrations, the pool and the listener all follow the URL, and a failure of TLS is an outage", async () => {
  useEnvironment();
  const DATABASE_URL = urlOf("tls_only@CLOSED,SECURE?sslmode=allow");
  await migrate(DATABASE_URL);
  const app = await installationForTest({ env: { DATABASE_URL } });
  const { tenant_id } = await app.endpoint((await app.receiver()).url);
  await deliveryOnce(app, await app.publish(tenant_id), { status: "delivered" });
  const names = `select distinct application_name as name, ssl from pg_stat_activity join pg_stat_ssl using (pid)
                 where usename = 'tls_only' order by 1`;
  await expect
    .poll(() => query(app, names))
    .toEqual(["chasqui", "chasqui listener"].map((name) => ({ name, ssl: true })));

  const { settings, log } = app.services;
  for (const [short, outage] of [
    ["SECURE?sslmode=verify-full", "database_away"],
    ["PLAIN?target_session_attrs=read-write", "database_read_only"],
  ] as const) {
    const db = connect({ ...settings, databaseUrl: urlOf(short) }, log);
    onTestFinished(() => db.close());
    const tries = [
      db.pool.query("select"),
      db.prisma.tenant.count(),
      db.prisma.$transaction((tx) => tx.tenant.count()),
    ];
    expect(await Promise.all(tries.map((each) => each.catch(outageOf)))).toEqual(tries.map(() => outage));
  }
});
