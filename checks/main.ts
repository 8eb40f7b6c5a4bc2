import { Command } from "commander";
import { findPrograms } from "@/cli/cluster/programs";
import { buildPages } from "@/launcher/build-steps.mjs";
import { runProgram, runTool } from "@/launcher/run-program.mjs";
import { messageOf } from "@/cli/message-of";
import { runCommandLine } from "@/cli/run-command-line";
import { watchForStop } from "@/cli/stop-request";
import { findChromium } from "./chromium";
import { findPgBouncer } from "./pgbouncer";

/** A failed check does not stop the rest, so that one run reports everything. */
async function runChecks({ yes }: { yes?: boolean }): Promise<void> {
  const consent = yes ? "yes" : "ask";
  await findPrograms({}, undefined, consent);
  await findPgBouncer(consent);
  const CHROMIUM_PATH = await findChromium(consent);
  Object.assign(process.env, { NODE_ENV: "test" });

  const checks: Record<string, () => Promise<void>> = {
    Lint: () => runTool("eslint", [".", "--max-warnings=0"]),
    Formatting: () => runTool("prettier", ["--check", "."]),
    Types: () => runTool("tsc", []),
    "Schema drift": () => runProgram("npm", ["run", "--silent", "db:check"]),
    "Unit and integration tests": () => runTool("vitest", ["run", "--project=!package"]),
    "Page build": buildPages,
    "Browser tests": () => runTool("playwright", ["test"], { env: { CHROMIUM_PATH } }),
    "Package tests": () => runTool("vitest", ["run", "--project=package"]),
  };

  const stop = watchForStop();
  const summary: string[] = [];
  for (const [name, check] of Object.entries(checks)) {
    console.log(`\n== ${name} ==`);
    const startedAt = performance.now();
    let outcome = "passed";
    try {
      await check();
    } catch (error) {
      console.error(messageOf(error));
      outcome = "FAILED";
      process.exitCode = 1;
    }
    if (stop.made) throw new Error("The checks were interrupted.");
    summary.push(`${outcome}  ${name} (${Math.round((performance.now() - startedAt) / 1000)} s)`);
  }
  console.log(`\n== Summary ==\n${summary.join("\n")}`);
}

await runCommandLine(
  new Command("npm test --")
    .description("Runs every check and test.")
    .option("-y, --yes", "install PostgreSQL, PgBouncer and Chromium without asking, if they are missing")
    .action(runChecks),
);
