import { createServer, type Server } from "node:http";
import { isReady } from "@/lib/domain/installation/check-readiness";
import { METRICS_CONTENT_TYPE, METRICS_PATH } from "@/lib/platform/metrics";
import type { Services } from "@/lib/platform/services";
import { workerMetricsOf } from "@/worker/metrics";

type Answer = [status: number, contentType: string, body: string];

function saying(status: number, word: string): Answer {
  return [status, "application/json", JSON.stringify({ status: word })];
}

async function answer(services: Services, path: string | undefined): Promise<Answer> {
  // Liveness leaves the database out: a restart would lose the results that the worker is keeping for it.
  if (path === "/healthz") return saying(200, "ok");
  if (path === "/readyz") return (await isReady(services)) ? saying(200, "ok") : saying(503, "unavailable");
  if (path === METRICS_PATH) return [200, METRICS_CONTENT_TYPE, await workerMetricsOf(services).render()];
  return saying(404, "not_found");
}

/** A worker's health and metrics, for anyone who can reach its port. */
export function createStatusServer(services: Services): Server {
  return createServer((request, response) => {
    void answer(services, request.url?.split("?")[0])
      .catch((err: unknown) => {
        services.log.error({ err }, "A request failed");
        return saying(500, "internal_error");
      })
      .then(([status, contentType, body]) => {
        response.writeHead(status, { "content-type": contentType, "cache-control": "no-store" }).end(body);
      });
  });
}
