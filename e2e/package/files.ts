import { mkdir, mkdtemp, readdir, realpath, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { afterAll } from "vitest";
import { run } from "./npm";

/** Lasts for the test file. Any user may enter it. */
export async function sharedFolder() {
  const folder = await realpath(await mkdtemp(join(tmpdir(), "chasqui-package-")));
  await run(folder, "chmod", ["755", "."]);
  afterAll(async () => {
    await run(folder, "chmod", ["-R", "u+w", "."]);
    await rm(folder, { recursive: true });
  });
  return folder;
}

export async function writeFiles(folder: string, files: Record<string, string>) {
  for (const [path, text] of Object.entries(files)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
}

export async function filesIn(folder: string) {
  const entries = await readdir(folder, { recursive: true, withFileTypes: true });
  const files = entries.filter((entry) => !entry.isDirectory());
  return files.map(({ parentPath, name }) => relative(folder, join(parentPath, name))).sort();
}
