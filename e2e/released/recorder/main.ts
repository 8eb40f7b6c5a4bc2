// Records what this checkout's code stores and answers, as a fixture for later versions to open.
import { execFileSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { DUMP_FILE, FIXTURES, RECORDING_FILE, type Recording } from "@/e2e/released/recording";
import { withCleanUps } from "@/e2e/support/clean-ups";
import { startTestCluster } from "@/e2e/support/database";
import { startInstallation, testEnvironment } from "@/e2e/support/installation";
import { READY, spawnRole } from "@/e2e/support/processes";
import { findPrograms } from "@/cli/cluster/programs";
import { projectRoot } from "@/lib/platform/project-root.mjs";
import { furnishAccess } from "./access";
import { writeHistory } from "./history";
import { leaveWorkPending } from "./pending";
import { readEverything } from "./readings";
import { setStage } from "./stage";

function git(...args: string[]): string {
  return execFileSync("git", args, { cwd: projectRoot, encoding: "utf8" }).trim();
}

/** As plain statements, without the comments and the commands that only psql understands. */
async function dump(databaseUrl: string): Promise<string> {
  const program = join(await findPrograms({}, undefined, "no"), "pg_dump");
  const flags = ["--schema=chasqui", "--no-owner", "--rows-per-insert=1000"];
  const text = execFileSync(program, [...flags, databaseUrl], { encoding: "utf8" });
  return text.replaceAll(/^(?:--|\\(?:un)?restrict ).*\n+/gm, "");
}

/** A line for each reading keeps the file small and lets it be searched. */
function layOut({ readings, ...rest }: Recording): string {
  const lines = readings.map((reading) => JSON.stringify(reading)).join(",\n");
  return JSON.stringify({ ...rest, readings: [] }, null, 2).replace(/\[\]\n}$/, () => `[\n${lines}\n]\n}\n`);
}

if (git("status", "--porcelain", "--", "cli", "lib", "worker", "prisma") !== "") {
  throw new Error("A fixture must be written by a commit's own code, but lib, worker or prisma has changes.");
}

await withCleanUps(async (defer) => {
  const cluster = await startTestCluster();
  defer(() => cluster.stop());
  const publicUrl = { CHASQUI_PUBLIC_URL: "http://webhooks.example.com" };
  const app = await startInstallation({ env: publicUrl, worker: false });
  defer(() => app.close());
  const { DATABASE_URL, ...env } = { ...testEnvironment(app.databaseUrl), ...publicUrl };
  const worker = spawnRole("worker", { ...env, DATABASE_URL });
  defer(() => worker.stop("SIGKILL"));
  await worker.waitForOutput(READY.worker);

  const stage = await setStage(app);
  const calls = await writeHistory(stage);
  const { outbox, owed } = await leaveWorkPending(stage, () => worker.stop("SIGKILL"));
  const credentials = await furnishAccess(app);

  const recordedAt = new Date().toISOString();
  const database = await dump(app.databaseUrl);
  const readings = await readEverything(app, credentials.tokens);
  const recording = { recordedAt, env, receiverUrl: stage.receiver.url, credentials, calls, outbox, owed, readings };

  const folder = join(projectRoot, FIXTURES, git("rev-parse", "--short=7", "HEAD"));
  await mkdir(folder, { recursive: true });
  await writeFile(join(folder, DUMP_FILE), gzipSync(database));
  await writeFile(join(folder, RECORDING_FILE), layOut(recording));
  console.log(`Wrote ${folder}`);
});
