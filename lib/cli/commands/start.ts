import { ownPrivateDatabase } from "@/lib/cli/cluster/private-database";
import { buildPages } from "@/lib/cli/launcher/build-steps.mjs";
import { assertPortIsFree } from "@/lib/cli/listen-on";
import { type Role, startRole } from "@/lib/cli/role-process";
import { type StopRequest, watchForStop } from "@/lib/cli/stop-request";
import { supervise, type Supervisor } from "@/lib/cli/supervise";
import { LOOPBACK_NETWORKS, welcome } from "@/lib/cli/welcome";
import { withDatabase } from "@/lib/cli/with-database";
import { withServices } from "@/lib/cli/with-services";
import { createFirstApiKey } from "@/lib/domain/api-keys/create-first";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import type { Services } from "@/lib/platform/services";
import { type Environment, loadSettings, readVariables } from "@/lib/platform/settings";

export interface StartOptions {
  /** The bundle that the children run. */
  entry: string;
  local?: boolean;
  yes?: boolean;
  build: boolean;
  reload: boolean;
}

const ROLES: Role[] = ["web", "worker"];

function allowingLoopback(env: Environment): Environment {
  const networks = [...readVariables(env).CHASQUI_ALLOW_NETWORKS, ...LOOPBACK_NETWORKS];
  return { ...env, CHASQUI_ALLOW_NETWORKS: networks.join(",") };
}

/** Runs last, so that a start that fails does not use up the only showing of the first key. */
async function greet(services: Services, local: boolean): Promise<void> {
  const setupLink = await createSetupLink(services);
  const firstKey = await createFirstApiKey(services);
  console.log(welcome({ url: services.settings.publicUrl, local, setupLink, firstKey }));
}

async function runRoles(env: Environment, options: StartOptions, stop: StopRequest): Promise<void> {
  let { entry } = options;
  const childEnv = { ...env, CHASQUI_SUPERVISED: options.reload ? "development" : "production" };
  const supervisors: Supervisor[] = [];
  let stopWatching: (() => Promise<void>) | undefined;

  function reload(newEntry: string): void {
    if (newEntry === entry) return;
    entry = newEntry;
    console.log("The source changed. Restarting the web server and the worker.");
    for (const supervisor of supervisors) supervisor.restart();
  }

  async function superviseRole(role: Role): Promise<void> {
    supervisors.push(await supervise(`${role} process`, () => startRole(role, entry, childEnv, stop)));
  }

  try {
    await withServices(loadSettings(env), async (services) => {
      if (stop.made) return;
      const starts = ROLES.map(superviseRole);
      // Both must have settled before either failure is acted on, or the other would be left running.
      await Promise.allSettled(starts);
      await Promise.all(starts);
      if (options.reload) {
        const { CLI_SOURCE, watchBundle } = await import("@/lib/cli/launcher/bundle.mjs");
        stopWatching = await watchBundle(CLI_SOURCE, reload);
      }
      if (!stop.made) await greet(services, options.local ?? false);
    });
    await stop.whenMade;
    console.log("Stopping: finishing the requests and deliveries under way.");
  } finally {
    await Promise.all([...supervisors.map((supervisor) => supervisor.stop()), stopWatching?.().catch(() => undefined)]);
  }
}

export async function start(options: StartOptions): Promise<void> {
  const env = options.local ? allowingLoopback(process.env) : process.env;
  const { HOST, PORT } = readVariables(env);
  const stop = watchForStop();
  await withDatabase(
    env,
    (dataDir) => ownPrivateDatabase(dataDir, options.yes ? "yes" : "ask"),
    async (envWithDatabase) => {
      // What can be refused is refused before the slow build.
      loadSettings(envWithDatabase);
      await assertPortIsFree(HOST, PORT);
      if (options.build && !stop.made) await buildPages();
      await runRoles(envWithDatabase, options, stop);
    },
  );
  console.log("Chasqui has stopped.");
}
