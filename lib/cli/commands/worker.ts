import { announceReady } from "@/lib/cli/role-process";
import { watchForStop } from "@/lib/cli/stop-request";
import { withServices } from "@/lib/cli/with-services";
import { loadSettings } from "@/lib/platform/settings";
import { startWorker } from "@/worker/main";

export async function worker(): Promise<void> {
  await withServices(loadSettings(process.env), async (services) => {
    const stop = watchForStop();
    const running = startWorker(services);
    announceReady(`Worker started (process ${process.pid})`);
    await stop.whenMade;
    await running.stop();
  });
}
