import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { z } from "zod";
import type { Environment } from "@/lib/platform/settings";
import { createApiClient } from "../../support/api-client";
import { createEmptyDatabase } from "../../support/database";
import { freePort, spawnProcess } from "../../support/processes";
import type { Rival } from "../contenders";
import { checkpoint, postmasterPid } from "../database";
import { DIALECTS } from "../dialects";
import type { Sender } from "../sender";
import { inParallel, tenantOf } from "../workload";

const START_TIMEOUT_MS = 300_000;

/** What a start command prints, on a line that begins with `ready`. */
const announcement = z.object({ url: z.url(), key: z.string(), pids: z.record(z.string(), z.int()) });

export function startCommandOf({ name, dialect }: Rival): string {
  const variable = `START_${dialect.toUpperCase()}`;
  const command = process.env[variable];
  if (!command) throw new Error(`Set ${variable} to a command that starts ${name}. See docs/benchmark-rivals.md.`);
  return command;
}

/** Runs the user's start command on an empty database, and gives the server a tenant for each of `endpointUrls`. */
export async function withRival<Result>(
  rival: Rival,
  endpointUrls: string[],
  env: Environment,
  use: (sender: Sender) => Promise<Result>,
): Promise<Result> {
  const database = await createEmptyDatabase();
  const folder = await mkdtemp(join(tmpdir(), "chasqui-rival-"));
  const server = spawnProcess("sh", ["-c", `exec ${startCommandOf(rival)}`], {
    ...env,
    DATABASE_URL: database.url,
    DATA_FOLDER: folder,
    PORT: String(await freePort()),
  });
  try {
    const [, line] = await server.waitForOutput(/^ready (.*)\n/m, START_TIMEOUT_MS);
    const { url, key, pids } = announcement.parse(JSON.parse(line!));
    const api = createApiClient(url, key);
    const addresses: string[] = [];
    await inParallel(endpointUrls.length, 8, async (index) => {
      const tenant = tenantOf(index, endpointUrls.length);
      addresses[index] = await DIALECTS[rival.dialect].addTenant(api, tenant, endpointUrls[index]!);
    });
    await checkpoint(database.url);
    return await use({
      url,
      publishKey: key,
      dialect: rival.dialect,
      addresses,
      databaseUrl: database.url,
      pids: { ...pids, PostgreSQL: await postmasterPid(database.url) },
    });
  } finally {
    await server.stop();
    await rm(folder, { recursive: true });
    await database.drop();
  }
}
