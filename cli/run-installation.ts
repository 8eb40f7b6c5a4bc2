import type { Services } from "@/lib/platform/services";
import { type Environment, loadSettings } from "@/lib/platform/settings";
import { buildPages } from "@/launcher/build-steps.mjs";
import { assertPortIsFree } from "./listen-on";
import { type Role, startRole } from "./role-process";
import type { StopRequest } from "./stop-request";
import { supervise, type Supervisor } from "./supervise";
import { withServices } from "./with-services";

export interface RunOptions {
  /** The bundle that the children run. */
  entry: string;
  build: boolean;
  reload: boolean;
}

const ROLES: Role[] = ["web", "worker"];

/** Runs the web server and the worker until a stop is asked for. `onceRunning` is called when both are at work. */
export async function runInstallation(
  env: Environment,
  options: RunOptions,
  stop: StopRequest,
  onceRunning: (services: Services) => Promise<void>,
): Promise<void> {
  // What can be refused is refused before the slow build.
  const settings = loadSettings(env);
  await assertPortIsFree(settings.host, settings.port);
  if (!options.reload && !stop.made) await buildPages({ keepLast: !options.build });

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
    await withServices(settings, async (services) => {
      if (stop.made) return;
      const starts = ROLES.map(superviseRole);
      // Both must have settled before either failure is acted on, or the other would be left running.
      await Promise.allSettled(starts);
      await Promise.all(starts);
      if (options.reload) {
        const { CLI_SOURCE, watchBundle } = await import("@/launcher/bundle.mjs");
        stopWatching = await watchBundle(CLI_SOURCE, reload);
      }
      if (!stop.made) await onceRunning(services);
    });
    await stop.whenMade;
    console.log("Stopping: finishing the requests and deliveries under way.");
  } finally {
    await Promise.all([...supervisors.map((supervisor) => supervisor.stop()), stopWatching?.().catch(() => undefined)]);
  }
}
