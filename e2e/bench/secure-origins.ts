import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "@/lib/platform/settings";
import type { Rig } from "./scenario";

/** `trust` makes a process trust the origins: Node reads the first variable, and Go and OpenSSL the second. */
export async function withSecureOrigins<Result>(
  { receiver }: Rig,
  count: number,
  use: (origins: string[], trust: Environment) => Promise<Result>,
): Promise<Result> {
  const { origins, authority } = await receiver.call("secureOrigins", count);
  const folder = await mkdtemp(join(tmpdir(), "chasqui-authority-"));
  const file = join(folder, "authority.pem");
  try {
    await writeFile(file, authority);
    return await use(origins, { NODE_EXTRA_CA_CERTS: file, SSL_CERT_FILE: file });
  } finally {
    await rm(folder, { recursive: true });
  }
}
