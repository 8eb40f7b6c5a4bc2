import { setTimeout } from "node:timers/promises";
import type { Gauge } from "prom-client";
import type { Context } from "@/lib/domain/context";
import { databaseUpReading, isReady } from "@/lib/domain/installation/check-readiness";
import { troublesReading } from "@/lib/domain/installation/troubles";
import { pauseReadings } from "@/lib/domain/pauses/metrics";
import { reading, readingBy, renderMetrics } from "@/lib/platform/metrics";
import { sharedPerProcess, type Services } from "@/lib/platform/services";
import { sharedReadings } from "@/lib/platform/shared-readings";
import { measureWorkload } from "@/lib/queue/measures/workload";
import { countOpenCircuits } from "@/lib/queue/circuits/circuit";
import { measureOutbox } from "@/lib/queue/publishing/outbox";
import { countLiveWorkers } from "./workers";

/** Readings are kept 50 times as long as they took, so scrapes use at most 2% of one connection's time. */
const KEEP = { timesTheirCost: 50, shortestMs: 1000, longestMs: 30_000 };
/** With the waits for the key and for readiness, this stays under Prometheus's usual timeout of 10 s. */
const PATIENCE_MS = 4000;

async function readInstallation({ db: { prisma } }: Services): Promise<Gauge[]> {
  const { oldest_due_seconds, ...stages } = await measureWorkload(prisma);
  const openCircuits = await countOpenCircuits(prisma);
  const outbox = await measureOutbox(prisma);
  return [
    readingBy("stage", "chasqui_backlog", "Pending deliveries, by what they wait for.", stages),
    reading("chasqui_outbox_events", "Events published from SQL that wait for a worker.", outbox.events),
    reading("chasqui_outbox_oldest_age_seconds", "The time since the oldest was published.", outbox.oldest_seconds),
    reading("chasqui_oldest_due_age_seconds", "The longest wait for a worker among due work.", oldest_due_seconds),
    reading("chasqui_live_workers", "Workers that have reported lately.", await countLiveWorkers(prisma)),
    reading("chasqui_open_circuits", "Endpoints whose circuit is open.", openCircuits),
    ...(await pauseReadings(prisma)),
  ];
}

/** Scrapes that come together, or soon after one another, share their readings. */
const installationReaderOf = sharedPerProcess((services) => {
  const share = sharedReadings<Gauge[]>((costMs, gauges) => {
    const earnedMs = gauges.length === 0 ? 0 : costMs * KEEP.timesTheirCost;
    return Math.min(Math.max(earnedMs, KEEP.shortestMs), KEEP.longestMs) - costMs;
  });
  const read = (): Promise<Gauge[]> =>
    readInstallation(services).catch((err: unknown) => {
      services.log.warn({ err }, "Cannot measure the backlog");
      return [];
    });
  return (): Promise<Gauge[]> => Promise.race([share(read), setTimeout(PATIENCE_MS, [], { ref: false })]);
});

/** The metrics of this process and, as far as the database answers, of the whole installation. */
export async function getMetrics({ services }: Context): Promise<string> {
  const ready = await isReady(services);
  const measured = ready ? await Promise.all([troublesReading(services), installationReaderOf(services)()]) : [];
  return renderMetrics(services, [databaseUpReading(ready), ...measured.flat()]);
}
