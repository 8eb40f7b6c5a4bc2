import type { IncomingMessage, ServerResponse } from "node:http";
import createRouter from "find-my-way";
import { parseOrRefuse, Problem } from "@/lib/contracts/common/problems";
import { METRICS_PATH } from "@/lib/platform/metrics";
import type { Services } from "@/lib/platform/services";
import type { Ticket } from "./admission";
import { authenticate, refuseRevokedPublisher } from "./authenticate";
import { authenticateScraper } from "./authenticate-scraper";
import { createGates } from "./gates";
import { expectedBytes, readBody } from "./read-body";
import { readIdempotencyKey, readLocale, readQuery } from "./read-request";
import { createRequestMetrics } from "./request-metrics";
import { sendAnswer, sendFailure } from "./respond";
import type { Route } from "./route";
import { ROUTES } from "./routes";
import { SVIX_ROUTES } from "./svix";
import { isMissingOperation, isSvixUrl } from "./svix/paths";

export interface Api {
  /** False when the path is not the API's, and so is left to the pages. */
  handle(request: IncomingMessage, response: ServerResponse): boolean;
}

const API_PATH = /^\/(?:v1|api|healthz|readyz|metrics)(?:[/?]|$)/;
const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE"] as const;

interface Match {
  route: Route;
  params: unknown;
}

function createMatcher(): (method: string, path: string) => Match {
  const router = createRouter({
    ignoreTrailingSlash: true,
    maxParamLength: 4096,
    onBadUrl: () => undefined,
  });
  for (const route of [...ROUTES, ...SVIX_ROUTES])
    router.on(route.method, route.path.replaceAll(/\{(\w+)\}/g, ":$1"), () => undefined, route);

  return (method, path) => {
    const match = router.find((method === "HEAD" ? "GET" : method) as createRouter.HTTPMethod, path);
    if (match?.store) return { route: match.store as Route, params: match.params };
    if (match) throw new Problem("unreadable_request");
    if (isMissingOperation(path)) throw new Problem("not_implemented");
    const allowed = METHODS.filter((other) => router.find(other, path)).join(", ");
    throw allowed ? new Problem("method_not_allowed", { allowed }) : new Problem("not_found");
  };
}

/** The API is served beside Next, not through it: Next's router alone costs several times a whole publish. */
export function createApi(services: Services): Api {
  const matchRoute = createMatcher();
  const metrics = createRequestMetrics(services);
  const gateOf = createGates(services.settings);

  async function serve(
    request: IncomingMessage,
    response: ServerResponse,
    match: Match,
    query: string,
    ticket: Ticket,
  ): Promise<void> {
    const { route, params } = match;
    const identify = route.path === METRICS_PATH ? authenticateScraper : authenticate;
    const { actor, tenantId, permissions } = await identify(services, request, route);
    try {
      const idempotencyKey = readIdempotencyKey(request, route);
      const answer = await route.handle({
        context: { actor, tenantId, permissions, services, idempotencyKey, locale: readLocale(request) },
        params: route.params && parseOrRefuse(route.params, params),
        query: readQuery(query, route),
        body: await readBody(request, route, services.settings, ticket),
        request,
      });
      if (route.publishes) metrics.countPublished(answer);
      await sendAnswer(response, route, answer, ticket);
    } catch (error) {
      const judged = error instanceof Problem && error.code !== "overloaded";
      if (route.publishes && judged) await refuseRevokedPublisher(services, request);
      throw error;
    }
  }

  async function serveAndCount(request: IncomingMessage, response: ServerResponse, url: string): Promise<void> {
    const startedAt = performance.now();
    const queryStart = url.includes("?") ? url.indexOf("?") : url.length;
    let match: Match | undefined;
    let ticket: Ticket | undefined;
    try {
      match = matchRoute(request.method ?? "GET", url.slice(0, queryStart));
      ticket = gateOf(match.route).admit(expectedBytes(request, match.route, services.settings));
      await serve(request, response, match, url.slice(queryStart + 1), ticket);
    } catch (error) {
      sendFailure(request, response, error, services.log);
    }
    ticket?.release();
    metrics.countRequest(match?.route, response.statusCode, startedAt);
  }

  return {
    handle(request, response): boolean {
      const url = request.url ?? "/";
      if (!API_PATH.test(url) && !isSvixUrl(url)) return false;
      void serveAndCount(request, response, url);
      return true;
    },
  };
}
