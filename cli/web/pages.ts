import type { IncomingMessage, RequestListener, Server, ServerResponse } from "node:http";
import { pagesRoot } from "@/launcher/prebuilt.mjs";
import { COOKIE_PREFIX_HEADER } from "@/lib/contracts/access/cookies";
import { cookiePrefix } from "@/lib/http/cookies";
import type { Services } from "@/lib/platform/services";
import { securityHeaders } from "./security-headers";

type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

export interface Pages {
  handle: RequestListener;
  close(): Promise<void>;
}

/** Next is loaded by the first request for a page, so a process that only serves the API never pays for it. */
export function createPages(services: Services, httpServer: Server): Pages {
  const { settings, log } = services;
  let loading: Promise<{ serve: PageHandler; close(): Promise<void> }> | undefined;

  async function load(): NonNullable<typeof loading> {
    const { default: next } = await import("next");
    const dev = process.env.NODE_ENV === "development";
    const app = next({ dev, dir: pagesRoot, hostname: settings.host, port: settings.port, httpServer });
    await app.prepare();
    return { serve: app.getRequestHandler(), close: () => app.close() };
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    request.headers[COOKIE_PREFIX_HEADER] = cookiePrefix(settings);
    response.setHeaders(await securityHeaders(services, request.url ?? "/"));
    loading ??= load().catch((error: unknown) => {
      loading = undefined;
      throw error;
    });
    await (await loading).serve(request, response);
  }

  return {
    handle(request, response): void {
      serve(request, response).catch((error: unknown) => {
        log.error({ err: error }, "A page could not be served");
        if (response.headersSent) return void response.destroy();
        response.writeHead(500, { "Content-Type": "text/plain; charset=utf-8" });
        response.end("This page could not be served. The server's log says why.\n");
      });
    },
    async close(): Promise<void> {
      await (await loading?.catch(() => undefined))?.close();
    },
  };
}
