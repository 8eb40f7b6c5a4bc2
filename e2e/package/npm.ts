import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { projectRoot } from "@/lib/platform/project-root.mjs";

/** Gives the standard output, or rejects with all that the program printed. */
export async function run(cwd: string, program: string, args: string[], env?: NodeJS.Dict<string>) {
  const { stdout } = await promisify(execFile)(program, args, { cwd, env: { ...process.env, ...env } });
  return stdout.trim();
}

export function npm(cwd: string, args: string[], env?: NodeJS.Dict<string>) {
  return run(cwd, "npm", [...args, "--prefer-offline", "--no-audit", "--no-fund"], {
    // An npm that knows no `allowScripts` runs Prisma's install script, which would download this program.
    PRISMA_SCHEMA_ENGINE_BINARY: process.execPath,
    ...env,
  });
}

/** Makes a repository of the working tree as it is now, with its new files and without its ignored ones. */
export async function commitWorkingTree(folder: string) {
  const repository = join(folder, "chasqui.git");
  const ownSettings = { GIT_CONFIG_GLOBAL: "/dev/null" };
  await run(folder, "git", ["init", "--bare", repository], ownSettings);
  const git = (...args: string[]) =>
    run(projectRoot, "git", [`--git-dir=${repository}`, "--work-tree=.", ...args], ownSettings);
  await git("add", "--all");
  await git("-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Test");
  return repository;
}
