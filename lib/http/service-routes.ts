import { z } from "zod";
import { checkReadiness } from "@/lib/domain/installation/check-readiness";
import { getMetrics } from "@/lib/domain/statistics/metrics";
import { METRICS_CONTENT_TYPE, METRICS_PATH } from "@/lib/platform/metrics";
import { defineRoute, Reply } from "./route";

const okSchema = z.object({ status: z.literal("ok") }).meta({ id: "Ok" });
/** Monitors add parameters of their own to get past caches, and a refusal would read as an outage. */
const anyQuerySchema = z.object({});

export const serviceRoutes = [
  defineRoute({
    method: "GET",
    path: "/healthz",
    operationId: "checkLiveness",
    summary: "Check liveness",
    permission: "public",
    query: anyQuerySchema,
    response: okSchema,
    handle: () => ({ status: "ok" as const }),
  }),
  defineRoute({
    method: "GET",
    path: "/readyz",
    operationId: "checkReadiness",
    summary: "Check readiness",
    description: "Ready means that the database is migrated and answers, even if it takes no writes.",
    refusals: ["unavailable"],
    permission: "public",
    query: anyQuerySchema,
    response: okSchema,
    handle: async ({ context }) => {
      await checkReadiness(context.services);
      return { status: "ok" as const };
    },
  }),
  defineRoute({
    method: "GET",
    path: METRICS_PATH,
    operationId: "getMetrics",
    summary: "Get metrics",
    description: "In Prometheus's text format.",
    permission: "read_all_tenants",
    query: anyQuerySchema,
    status: 200,
    otherResponse: { status: 200, type: "text/plain", schema: z.string() },
    handle: async ({ context }) => new Reply(await getMetrics(context), { "content-type": METRICS_CONTENT_TYPE }),
  }),
];
