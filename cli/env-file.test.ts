import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { variableNames } from "@/lib/platform/settings";
import { isUnknownSetting, readEnvFile } from "./env-file";

const folder = mkdtempSync(join(tmpdir(), "chasqui-env-"));
afterAll(() => rmSync(folder, { recursive: true }));

function read(content: string | Buffer, needed = variableNames) {
  writeFileSync(join(folder, ".env"), content);
  return readEnvFile(join(folder, ".env"), needed);
}

test.each([
  ["export HOST=a", "a"],
  ["  HOST = a  # the host", "a"],
  ["HOST: a", "a"],
  ["HOST=# none", ""],
  ['HOST="a#b"#c', "a#b"],
  ["HOST=a$b", "a$b"],
  ["HOST='${a}#\"'", '${a}#"'],
])("%s gives %j", (line, HOST) => {
  expect(read(`\uFEFF${line}\r\n`)).toEqual({ HOST });
});

test.each([
  ["set HOST=hunter2", "NAME=value"],
  ['$env:HOST="hunter2"', "NAME=value"],
  ["HOST hunter2", "NAME=value"],
  ["HOST:hunter2", "NAME=value"],
  ['HOST="hunter2', "straight quote"],
  ["HOST=“hunter2”", "straight quote"],
  ["HOST=$hunter2", "not expanded"],
  ['HOST="a.${hunter2}"', "not expanded"],
  ["HOST=$(cat hunter2)", "not expanded"],
  ["HOST=hunter2#b", "holds a #"],
])("%s is refused by its line and without its value, unless it is not needed", (line, cause) => {
  const text = `# HOST=$a\r\nPORT=1\r${line}\n`;
  expect(() => read(text)).toThrow(new RegExp(`^\\.env, line 3: HOST .*${cause}`));
  expect(() => read(text)).not.toThrow("hunter2");
  expect(read(text, ["PORT"]).PORT).toBe("1");
});

test.each(['"', "'", "`"])("a value in %s may run over several lines", (quote) => {
  expect(read(`CHASQUI_ALLOW_NETWORKS=${quote}10.0.0.0/8,\r\n192.168.0.0/16${quote} # ours\r\nPORT=1`)).toEqual({
    CHASQUI_ALLOW_NETWORKS: "10.0.0.0/8,\n192.168.0.0/16",
    PORT: "1",
  });
});

test.each(["b", 'OTHER="b"', 'PORT=1"'])("an open quote is not closed by the line %s", (next) => {
  expect(() => read(`HOST="a\n${next}\n`)).toThrow(/^\.env, line 1: HOST .*straight quote/);
});

test("another program's lines are not judged", () => {
  expect(read("HOSTNAME=${a}\nHOST.X=a#b\nsource other.env\nPORT=1")).toEqual({
    HOSTNAME: "${a}",
    "HOST.X": "a",
    PORT: "1",
  });
});

test("a line appended in UTF-16 is refused", () => {
  expect(() => read(Buffer.concat([Buffer.from("HOST=a\r\n"), Buffer.from("PORT=1\r\n", "utf16le")]))).toThrow(
    "UTF-16",
  );
});

test("a value in single quotes is read as it stands", () => {
  const value = fc.string({ unit: fc.constantFrom(...'a ñ#$({=:"`“\\') });
  fc.assert(
    fc.property(value, (HOST) => void expect(read(`HOST='${HOST}'\nPORT=1`)).toEqual({ HOST, PORT: "1" })),
    { seed: 1, numRuns: 200 },
  );
});

test("the template can be uncommented, and names only settings", () => {
  const names = Object.keys(read(readFileSync(".env.example", "utf8").replaceAll(/^# (?=\w+=)/gm, "")));
  expect(names).toContain("CHASQUI_SECRET_KEY");
  expect(names.filter(isUnknownSetting)).toEqual([]);
});

test("a misspelt setting is told from another program's variable", () => {
  const names = [
    "CHASQUI_RETENSION_DAYS",
    "chasqui_allow_http",
    "CHASQUI_ALLOW_HTTP",
    "CHASQUI_KEY",
    "CHASQUI_URL",
    "REDIS_URL",
  ];
  expect(names.filter(isUnknownSetting)).toEqual(["CHASQUI_RETENSION_DAYS", "chasqui_allow_http"]);
});
