import { resolve } from "node:path";
import { type Environment, readVariables } from "@/lib/platform/settings";
import type { Cluster } from "./cluster/cluster";
import { secretKeyFile, storedSecretKey } from "./cluster/secret-key";

/** Gives `work` an environment that names a database: the user's, or else the private cluster while `work` lasts. */
export async function withDatabase<T>(
  env: Environment,
  openPrivate: (dataDir: string) => Promise<Cluster>,
  work: (env: Environment) => Promise<T>,
): Promise<T> {
  const variables = readVariables(env);
  if (variables.DATABASE_URL) return work(env);
  const dataDir = resolve(variables.CHASQUI_DATA_DIR);
  const cluster = await openPrivate(dataDir);
  try {
    const secretKey = variables.CHASQUI_SECRET_KEY ?? (await storedSecretKey(secretKeyFile(dataDir)));
    return await work({ ...env, DATABASE_URL: cluster.url, CHASQUI_SECRET_KEY: secretKey });
  } finally {
    await cluster.stop();
  }
}
