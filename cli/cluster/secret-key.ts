import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { readFile, rename, writeFile } from "node:fs/promises";
import { join } from "node:path";

export function secretKeyFile(dataDir: string): string {
  return join(dataDir, "secret-key");
}

/** The key kept beside the private cluster, made on first use. The caller holds the folder's lock. */
export async function storedSecretKey(file: string): Promise<string> {
  if (!existsSync(file)) {
    await writeFile(`${file}.new`, `${randomBytes(32).toString("hex")}\n`, { mode: 0o600, flush: true });
    await rename(`${file}.new`, file);
  }
  return (await readFile(file, "utf8")).trim();
}
