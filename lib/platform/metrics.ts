import { collectDefaultMetrics, Gauge, Registry } from "prom-client";
import { oncePerProcess } from "@/lib/contracts/common/once-per-process";
import { sharedPerProcess, type Services } from "./services";

export const METRICS_PATH = "/metrics";
export const METRICS_CONTENT_TYPE = Registry.PROMETHEUS_CONTENT_TYPE;

/** The event-loop monitor cannot be switched off, and at its usual 10 ms it keeps an idle process awake. */
const EVENT_LOOP_SAMPLE_MS = 3_600_000;
/** The figures of that monitor, and those that walk every open socket. */
const UNWANTED_DEFAULTS = /^nodejs_(?:eventloop|active)_/;

/** Holds what this process counts. */
export const registryOf = oncePerProcess(
  "registryOf",
  sharedPerProcess(() => new Registry()),
);

const runtimeRegistryOf = sharedPerProcess(() => {
  const register = new Registry();
  collectDefaultMetrics({ register, eventLoopMonitoringPrecision: EVENT_LOOP_SAMPLE_MS });
  for (const { name } of register.getMetricsAsArray()) {
    if (UNWANTED_DEFAULTS.test(name)) register.removeSingleMetric(name);
  }
  return register;
});

/** A figure for one scrape. What could not be measured is then absent, not zero or stale. */
export function reading(name: string, help: string, value: number): Gauge {
  const gauge = new Gauge({ name, help, registers: [] });
  gauge.set(value);
  return gauge;
}

/** A `reading` with a figure for each value of a label. */
export function readingBy(label: string, name: string, help: string, values: Record<string, number>): Gauge {
  const gauge = new Gauge({ name, help, labelNames: [label], registers: [] });
  for (const [key, value] of Object.entries(values)) gauge.set({ [label]: key }, value);
  return gauge;
}

/** This process's metrics and the given readings, in Prometheus's text format. */
export function renderMetrics(services: Services, readings: Gauge[]): Promise<string> {
  const scrape = Registry.merge([registryOf(services), runtimeRegistryOf(services)]);
  for (const gauge of readings) scrape.registerMetric(gauge);
  return scrape.metrics();
}
