import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

/** The key kept beside the private cluster, made on first use. The caller holds the folder's lock. */
export async function storedSecretKey(dataDir: string): Promise<string> {
  const file = join(dataDir, "secret-key");
  if (!existsSync(file)) {
    await writeFile(`${file}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    await rename(`${file}.new`, file);
  }
  return (await readFile(file, "utf8")).trim();
}
