import { Counter, Histogram } from "prom-client";
import { registryOf } from "@/lib/platform/metrics";
import type { Services } from "@/lib/platform/services";
import type { Route } from "./route";

const DURATION_BUCKETS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

export interface RequestMetrics {
  /** `startedAt` is on the clock of `performance.now()`. */
  countRequest(route: Route | undefined, status: number, startedAt: number): void;
  /** Takes the answer of a route that publishes: one event, or a batch of them. */
  countPublished(answer: unknown): void;
}

export function createRequestMetrics(services: Services): RequestMetrics {
  const registers = [registryOf(services)];
  const requests = new Counter({
    name: "chasqui_http_requests_total",
    help: "API requests answered, by route pattern and status.",
    labelNames: ["route", "status"],
    registers,
  });
  const durations = new Histogram({
    name: "chasqui_http_request_duration_seconds",
    help: "Time to answer an API request, by route pattern.",
    labelNames: ["route"],
    buckets: DURATION_BUCKETS,
    registers,
  });
  const published = new Counter({
    name: "chasqui_events_published_total",
    help: "Events answered with 202, including repeats of an idempotency key.",
    registers,
  });

  return {
    countRequest(matched, status, startedAt): void {
      // Never the request's own path or method, with which a caller could make any number of series.
      const route = matched ? `${matched.method} ${matched.path}` : "unmatched";
      requests.inc({ route, status });
      durations.observe({ route }, (performance.now() - startedAt) / 1000);
    },
    countPublished: (answer) => published.inc((answer as { data?: unknown[] }).data?.length ?? 1),
  };
}
