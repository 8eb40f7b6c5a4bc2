import { existsSync, readFileSync } from "node:fs";
import { mkdtemp, rm, symlink, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { findOrInstall } from "./system-packages";

/** A PATH with nothing on it but a stand-in for apt-get, which records how it was called. */
async function machineWithoutPostgres() {
  const folder = await mkdtemp(join(tmpdir(), "chasqui-path-"));
  const calls = join(folder, "calls");
  await writeFile(join(folder, "apt-get"), `#!/bin/sh\necho "$@" >> '${calls}'\n`, { mode: 0o755 });
  await writeFile(join(folder, "sudo"), '#!/bin/sh\nexec "$@"\n', { mode: 0o755 });
  await symlink("/bin/sh", join(folder, "sh"));
  vi.stubEnv("PATH", folder);
  onTestFinished(async () => {
    vi.unstubAllEnvs();
    await rm(folder, { recursive: true });
  });
  const find = () => (existsSync(calls) ? readFileSync(calls, "utf8") : undefined);
  return { name: "PostgreSQL", find, missing: "Not found." } as const;
}

test("with no terminal to ask on, the command is printed and not run", async () => {
  const requirement = await machineWithoutPostgres();
  await expect(findOrInstall(requirement, "ask")).rejects.toThrow(/Not found[^]*apt-get install -y postgresql/);
  expect(requirement.find()).toBeUndefined();
});

test("with consent the package is installed, once", async () => {
  const requirement = await machineWithoutPostgres();
  await findOrInstall(requirement, "yes");
  expect(await findOrInstall(requirement, "yes")).toBe("update\ninstall -y postgresql\n");
});

test("a package that does not provide the program is an error", async () => {
  const requirement = { ...(await machineWithoutPostgres()), find: () => undefined };
  await expect(findOrInstall(requirement, "yes")).rejects.toThrow(/does not provide it/);
});
