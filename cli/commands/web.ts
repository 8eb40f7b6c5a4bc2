import { buildPages } from "@/launcher/build-steps.mjs";
import { listenOn } from "@/cli/listen-on";
import { runRole } from "@/cli/run-role";
import { createDrainingServer } from "@/cli/web/draining-server";
import { createPages } from "@/cli/web/pages";
import { createSetupLink } from "@/lib/domain/operators/create-setup-link";
import { createApi } from "@/lib/http/api";
import { loadSettings, localOrigin } from "@/lib/platform/settings";

export async function web({ build }: { build: boolean }): Promise<void> {
  const settings = { ...loadSettings(process.env), obeysDatabaseTimeLimits: true };
  if (build) await buildPages();
  await runRole("web", settings, async (services) => {
    const api = createApi(services);
    const { server, drain } = createDrainingServer((request, response) => {
      if (!api.handle(request, response)) pages.handle(request, response);
    });
    const pages = createPages(services, server);
    // Under `start`, the parent prints the link.
    const setupLink = process.env.CHASQUI_SUPERVISED ? null : await createSetupLink(services);
    await listenOn(server, settings.host, settings.port, "PORT");
    if (setupLink)
      services.log.info(`Create the first operator with this one-time link: ${setupLink} (open it in a browser)`);
    return {
      readyLine: `Web server listening on ${localOrigin(settings.host, settings.port)}`,
      async stop(): Promise<void> {
        await drain();
        await pages.close();
      },
    };
  });
}
