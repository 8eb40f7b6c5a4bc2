import { existsSync } from "node:fs";
import { chmod, chown, mkdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { spawnProcess } from "@/e2e/support/processes";
import { startCluster } from "@/cli/cluster/cluster";
import { withClient } from "@/lib/platform/database/with-client";
import { projectRoot } from "@/lib/platform/project-root.mjs";
import { canRunAsNobody, isRoot, isRunning, NOBODY, postgresIn, scratchFolder, stopAfterTest } from "./helpers";

const row = (url: string, sql: string) => withClient(url, async (client) => (await client.query(sql)).rows[0]);
const mode = async (path: string) => (await stat(path)).mode & 0o777;

async function start(folder: string) {
  const cluster = await startCluster(folder);
  onTestFinished(() => cluster.stop());
  return cluster;
}

test("a cluster is durable and private, under a closed folder with a long and awkward name", async () => {
  const home = await scratchFolder();
  const folder = join(home, `my "data", ñ $x ${"long ".repeat(30)}`, "postgres");
  const cluster = await start(folder);
  const names = ["fsync", "synchronous_commit", "listen_addresses", "server_encoding"];
  expect(await row(cluster.url, `SELECT ${names.map((name) => `current_setting('${name}') AS ${name}`)}`)).toEqual({
    fsync: "on",
    synchronous_commit: "on",
    listen_addresses: "",
    server_encoding: "UTF8",
  });
  expect(await row(cluster.url, "SELECT lower('ÑU')")).toEqual({ lower: "ñu" });
  const { socketFolder, pid } = await postgresIn(folder);
  expect(await Promise.all([home, folder, socketFolder].map(mode))).toEqual([0o700, 0o700, 0o700]);
  await cluster.stop();
  expect([isRunning(pid), existsSync(socketFolder)]).toEqual([false, false]);
});

test("a killed server comes back at the same URL with what was committed", async () => {
  const folder = await scratchFolder();
  const { url } = await start(folder);
  await row(url, "CREATE TABLE kept AS SELECT 7 AS n");
  const { pid } = await postgresIn(folder);
  process.kill(pid, "SIGKILL");
  await expect.poll(() => row(url, "SELECT n FROM kept")).toEqual({ n: 7 });
  expect((await postgresIn(folder)).pid).not.toBe(pid);
});

test("a left-over process id that now belongs to another program is neither killed nor in the way", async () => {
  const folder = await scratchFolder();
  const first = await start(folder);
  const file = join(folder, "data", "postmaster.pid");
  const leftOver = await readFile(file, "utf8");
  await first.stop();
  const { uid, gid } = await stat(folder);
  const bystander = stopAfterTest(spawnProcess("sleep", ["120"], {}, isRoot ? { uid, gid } : {}));
  await writeFile(file, leftOver.replace(/^\d+/, String(bystander.pid)));
  expect(await row((await start(folder)).url, "SELECT 1 AS n")).toEqual({ n: 1 });
  expect(isRunning(bystander.pid)).toBe(true);
});

test("data of a major version that is not installed is refused, and left as it is", async () => {
  const folder = await scratchFolder();
  await mkdir(join(folder, "data"));
  await writeFile(join(folder, "data", "PG_VERSION"), "99\n");
  await expect(startCluster(folder)).rejects.toThrow(/written by PostgreSQL 99/);
  expect(await readFile(join(folder, "data", "PG_VERSION"), "utf8")).toBe("99\n");
});

// For anyone but root, the tests above already are this test.
test.runIf(canRunAsNobody)("an ordinary user runs a cluster, which root can then open", async () => {
  const home = await scratchFolder();
  const folder = join(home, "my data");
  // Self-contained, because the project may sit where only root can read.
  await build({
    stdin: {
      contents: `import { startCluster } from "./cli/cluster/cluster";
        const cluster = await startCluster(process.argv[2]);
        await cluster.stop();`,
      resolveDir: projectRoot,
    },
    banner: { js: "const require = process.getBuiltinModule('module').createRequire(import.meta.url);" },
    outfile: join(home, "run.mjs"),
    bundle: true,
    platform: "node",
    format: "esm",
  });
  await chmod(join(home, "run.mjs"), 0o644);
  await writeFile(join(home, "package.json"), "{}");
  await chown(home, NOBODY.uid, NOBODY.gid);
  const run = spawnProcess(process.execPath, ["run.mjs", folder], { HOME: home }, { ...NOBODY, cwd: home });
  expect({ ...(await run.exited), output: run.output() }).toEqual({ code: 0, signal: null, output: "" });
  expect(await row((await start(folder)).url, "SELECT 1 AS n")).toEqual({ n: 1 });
  expect((await stat(folder)).uid).toBe(NOBODY.uid);
});
