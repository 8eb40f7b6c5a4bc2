import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import which from "which";
import { findOrInstall, type InstallConsent } from "@/cli/system-packages";
import { OLDEST_POSTGRES } from "@/lib/platform/database/supported-server";
import type { Account } from "./account";

/** Debian, the PostgreSQL project's RPMs and Homebrew keep each major version in a folder that is not on PATH. */
const VERSIONED_INSTALLS: [parent: string, name: RegExp][] = [
  ["/usr/lib/postgresql", /^\d+$/],
  ["/usr", /^pgsql-\d+$/],
  ["/opt/homebrew/opt", /^postgresql(@\d+)?$/],
  ["/usr/local/opt", /^postgresql(@\d+)?$/],
  ["/home/linuxbrew/.linuxbrew/opt", /^postgresql(@\d+)?$/],
];

const CONDA_HOMES = ["miniforge3", "miniconda3", "anaconda3", "micromamba"];

function candidateFolders(): string[] {
  // A `postgres` on PATH may be a lone link, with `initdb` only beside its target.
  const onPath = (which.sync("postgres", { all: true, nothrow: true }) ?? []).map((path) =>
    dirname(realpathSync(path)),
  );
  const versioned = VERSIONED_INSTALLS.filter(([parent]) => existsSync(parent)).flatMap(([parent, pattern]) =>
    readdirSync(parent)
      .filter((name) => pattern.test(name))
      .sort((a, b) => b.localeCompare(a, "en", { numeric: true }))
      .map((name) => join(parent, name)),
  );
  const conda = [process.env.CONDA_PREFIX ?? [], CONDA_HOMES.map((name) => join(homedir(), name))].flat();
  return [...onPath, ...[...versioned, ...conda].map((prefix) => join(prefix, "bin"))];
}

/** Asks as the cluster's user, which passes over programs that only root can reach. NaN if they do not run. */
function majorVersion(folder: string, account: Account): number {
  if (!existsSync(join(folder, "initdb"))) return NaN;
  const { stdout } = spawnSync(join(folder, "postgres"), ["--version"], { ...account, cwd: "/" });
  return Number(/\(PostgreSQL\) (\d+)/.exec(String(stdout))?.[1]);
}

/** The folder with `postgres` and `initdb`. Existing data can only be opened by the major version that wrote it. */
export async function findPrograms(
  account: Account,
  dataVersion: number | undefined,
  consent: InstallConsent,
): Promise<string> {
  const suits = (major: number): boolean => (dataVersion ? major === dataVersion : major >= OLDEST_POSTGRES);
  const find = (): string | undefined => candidateFolders().find((folder) => suits(majorVersion(folder, account)));
  if (!dataVersion) {
    const missing = `PostgreSQL ${OLDEST_POSTGRES} or later was not found on this machine, and DATABASE_URL names no other.`;
    return findOrInstall({ name: "PostgreSQL", find, missing }, consent);
  }
  const found = find();
  if (found) return found;
  throw new Error(
    `The data folder was written by PostgreSQL ${dataVersion}, whose programs were not found. ` +
      "Install that major version, or put its bin folder on PATH.",
  );
}
