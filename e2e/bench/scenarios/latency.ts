import type { Target } from "../programs/load";
import { percentile } from "../report";
import { contest, following, receiveAll, withWork, type Figure, type Rig } from "../scenario";
import { withSender } from "../sender";
import { urlsBelow } from "../workload";
import { PUBLISH_LABEL, targetOf } from "./throughput";

export const STEADY_SECONDS = 8;
const WARM_UP_SECONDS = 4;
const HIGHEST_RATE = 1000;

export function publishSteadily(target: Target, perSecond: number): (rig: Rig) => Promise<number> {
  return ({ load, work }) => load.call("publishSteadily", { ...work, ...targetOf(target), perSecond });
}

/** The p50 and p99 of the time from when an event was due to be published until its receipt. */
export function latencyFigures(label: string, arrivals: Float64Array, startedAt: number, perSecond: number): Figure[] {
  const latencies = Array.from(arrivals, (at, index) => at - startedAt - (index * 1000) / perSecond);
  return [50, 99].map((rank) => ({
    label: `${label}, p${rank}`,
    value: percentile(latencies, rank / 100),
    unit: "ms",
  }));
}

/** Publishes at a steady rate, after a warm-up at that rate. */
export async function measureLatency(rig: Rig, target: Target, label: string, perSecond: number): Promise<Figure[]> {
  const send = publishSteadily(target, perSecond);
  const warmUp = withWork(rig, { events: perSecond * WARM_UP_SECONDS });
  await receiveAll(warmUp, send);
  const { arrivals, sent } = await receiveAll(
    following(warmUp, withWork(rig, { events: perSecond * STEADY_SECONDS })),
    send,
  );
  return latencyFigures(label, arrivals, sent, perSecond);
}

/** A rate that all can hold: half of the lowest with this label. Of the first round, so that all rounds run at one rate. */
export function commonRate({ figures, contenders }: Rig, rateLabel: string): number {
  const firstRound = figures.filter(({ label }) => label === rateLabel).slice(0, contenders.length);
  return Math.min(HIGHEST_RATE, ...firstRound.map(({ value }) => Math.ceil(value / 20) * 10));
}

export const latency = contest((rig, contender) =>
  withSender(contender, urlsBelow(rig.receiverUrl, rig.work.endpoints), (sender) => {
    const perSecond = commonRate(rig, PUBLISH_LABEL);
    return measureLatency(rig, sender, `Publish to receipt at ${perSecond}/s`, perSecond);
  }),
);
