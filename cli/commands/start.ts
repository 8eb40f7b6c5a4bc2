import { ownPrivateDatabase } from "@/cli/cluster/private-database";
import { runInstallation, type RunOptions } from "@/cli/run-installation";
import { watchForStop } from "@/cli/stop-request";
import { LOOPBACK_NETWORKS, welcome } from "@/cli/welcome";
import { withDatabase } from "@/cli/with-database";
import { createFirstApiKey } from "@/lib/domain/api-keys/create-first";
import { systemContext } from "@/lib/domain/context";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { listPauses } from "@/lib/domain/pauses/list";
import type { Services } from "@/lib/platform/services";
import { type Environment, readVariables } from "@/lib/platform/settings";

export interface StartOptions extends RunOptions {
  local?: boolean;
  yes?: boolean;
}

function allowingLoopback(env: Environment): Environment {
  const networks = [...readVariables(env).CHASQUI_ALLOW_NETWORKS, ...LOOPBACK_NETWORKS];
  return { ...env, CHASQUI_ALLOW_NETWORKS: networks.join(",") };
}

/** Runs last, so that a start that fails does not use up the only showing of the first key. */
async function greet(services: Services, local: boolean): Promise<void> {
  const pauses = await listPauses(systemContext(services), { scope: "installation", limit: 1 });
  const setupLink = await createSetupLink(services);
  const firstKey = await createFirstApiKey(services);
  console.log(
    welcome({ url: services.settings.publicUrl, local, paused: pauses.data.length > 0, setupLink, firstKey }),
  );
}

export async function start(options: StartOptions): Promise<void> {
  const { local = false, yes } = options;
  const stop = watchForStop();
  await withDatabase(
    local ? allowingLoopback(process.env) : process.env,
    (dataDir) => ownPrivateDatabase(dataDir, yes ? "yes" : "ask"),
    (env) => runInstallation(env, options, stop, (services) => greet(services, local)),
  );
  console.log("Chasqui has stopped.");
}
