import { listenOn } from "@/cli/listen-on";
import { runRole } from "@/cli/run-role";
import { createStatusServer } from "@/cli/worker-status";
import { loadSettings, localOrigin } from "@/lib/platform/settings";
import { startWorker } from "@/worker/main";

export async function worker(): Promise<void> {
  const settings = loadSettings(process.env);
  const { host, workerPort, dispatchConcurrency } = settings;
  await runRole("worker", settings, async (services) => {
    // It listens before anything is claimed, and until the process exits, so that a drain is not taken for a hang.
    if (workerPort) await listenOn(createStatusServer(services), host, workerPort, "CHASQUI_WORKER_PORT");
    const running = startWorker(services);
    const status = workerPort ? `; health and metrics on ${localOrigin(host, workerPort)}` : "";
    return {
      readyLine: `Worker started with ${dispatchConcurrency} slots${status}`,
      stop: (): Promise<void> => running.stop(),
    };
  });
}
