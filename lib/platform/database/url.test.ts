import fc from "fast-check";
import { expect, test } from "vitest";
import { BadDatabaseUrl, readDatabaseUrl } from "./url";

const read = (rest: string, env = {}) => readDatabaseUrl(`postgresql://${rest}`, env);

test.each([
  ["a,[::1]:6432/app", {}, ["a:5432", "::1:6432"]],
  ["/app?host=a,b&port=6432", {}, ["a:6432", "b:6432"]],
  ["app@%2Frun%2Fpg/app", {}, ["/run/pg:5432"]],
  ["app@/app", { PGHOST: "a", PGPORT: "1" }, ["a:1"]],
  ["app@:2/app", { PGHOST: "a", PGPORT: "1" }, ["a:2"]],
])("%s with %j names %j", (rest, env, servers) => {
  expect(read(rest, env).servers.map(({ host, port }) => `${host}:${port}`)).toEqual(servers);
});

test.each([
  "pgbouncer=true",
  "schema=public&connection_limit=5&pool_timeout=2",
  "uselibpqcompat=true",
  "gssencmode=disable",
  "client_encoding=UTF8",
])("%s asks for what Chasqui does anyway", (parameter) => {
  expect(read(`db/app?${parameter}`)).toMatchObject({ sslmode: "prefer", dbname: "app" });
});

test.each([
  ["db/app?statement_timeout=5&service=a", /Remove: statement_timeout, service$/],
  ["db/app?sslmode=no-verify", /sslmode \(or PGSSLMODE\) that is not supported. It can be: disable, allow/],
  ["db/app?sslmode=require&sslrootcert=system", /needs sslmode=verify-full/],
  ["db/app?sslnegotiation=direct", /needs sslmode=require/],
  ["db/app?target_session_attrs=standby", /It can be: any, read-write, primary/],
  ["db/app?gssencmode=require", /gssencmode/],
  ["db/app?connect_timeout=soon", /whole number of seconds/],
  ["/app?host=a,b,c&port=1,2", /one port for each host/],
  ["app:12?word@db/app", /percent-encoded/],
])("%s is refused", (rest, reason) => {
  expect(() => read(rest)).toThrow(reason);
});

test("any user, password and database survive being percent-encoded", () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 });
  const survives = fc.property(name, name, name, (user, password, dbname) => {
    const [u, p, d] = [user, password, dbname].map(encodeURIComponent);
    expect(read(`${u}:${p}@a,b/${d}`)).toMatchObject({ user, password, dbname });
  });
  fc.assert(survives, { seed: 1 });
});

test("anything else is read, or refused as a bad URL", () => {
  const piece = fc.constantFrom(...":/?@,=&%#[]+ a1", "host", "port", "%2F", "sslmode");
  const isJudged = fc.property(fc.string({ unit: piece, maxLength: 12 }), (rest) => {
    try {
      expect(read(rest).servers.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(BadDatabaseUrl);
    }
  });
  fc.assert(isJudged, { seed: 1, numRuns: 1000 });
});
