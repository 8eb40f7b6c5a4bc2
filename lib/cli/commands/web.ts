import { buildPages } from "@/lib/cli/launcher/build-steps.mjs";
import { listenOn } from "@/lib/cli/listen-on";
import { announceReady } from "@/lib/cli/role-process";
import { watchForStop } from "@/lib/cli/stop-request";
import { createDrainingServer } from "@/lib/cli/web/draining-server";
import { createPages } from "@/lib/cli/web/pages";
import { setupInvitation } from "@/lib/cli/welcome";
import { withServices } from "@/lib/cli/with-services";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { createApi } from "@/lib/http/api";
import { loadSettings, localOrigin } from "@/lib/platform/settings";

export async function web({ build }: { build: boolean }): Promise<void> {
  const settings = loadSettings(process.env);
  if (build) await buildPages();
  await withServices(settings, async (services) => {
    const stop = watchForStop();
    const api = createApi(services);
    const { server, drain } = createDrainingServer((request, response) => {
      if (!api.handle(request, response)) pages.handle(request, response);
    });
    const pages = createPages(services, server);
    // Under `start`, the parent prints the link.
    const setupLink = process.env.CHASQUI_SUPERVISED ? null : await createSetupLink(services);
    await listenOn(server, settings.host, settings.port, "PORT");
    if (setupLink) console.log(setupInvitation(setupLink));
    announceReady(`Web server listening on ${localOrigin(settings.host, settings.port)} (process ${process.pid})`);
    await stop.whenMade;
    await drain();
    await pages.close();
  });
}
