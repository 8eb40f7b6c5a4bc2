import { CHASQUI } from "../contenders";
import { withDeployment, type Deployment } from "../deployment";
import { percentile } from "../report";
import { contest, receiveAll, withWork, type Figure, type Rig } from "../scenario";
import { PUBLISH_LABEL } from "./throughput";

const SECONDS = 8;
const WARM_UP_SECONDS = 4;
/** Where no baseline's top rate was measured first. */
const DEFAULT_RATE = 1000;

/** Publishes at a steady rate, and times each event from when it was due to be published until its receipt. */
export async function measureLatency(
  rig: Rig,
  deployment: Deployment,
  label: string,
  perSecond: number,
): Promise<Figure[]> {
  const send = ({ work }: Rig): Promise<number> =>
    rig.load.call("publishSteadily", { ...work, url: deployment.url, key: deployment.publishKey, perSecond });
  await receiveAll(withWork(rig, { events: perSecond * WARM_UP_SECONDS }), send);
  const { arrivals, sent: startedAt } = await receiveAll(withWork(rig, { events: perSecond * SECONDS }), send);
  const latencies = Array.from(arrivals, (at, sequence) => at - startedAt - (sequence * 1000) / perSecond);
  return [50, 99].map((rank) => ({
    label: `${label}, p${rank}`,
    value: percentile(latencies, rank / 100),
    unit: "ms",
  }));
}

function halfOfBestBaseline({ figures, contenders }: Rig): number {
  // Of the first round, so that every round runs at one rate.
  const firstRound = figures.filter(({ label }) => label === PUBLISH_LABEL).slice(0, contenders.length);
  const rates = firstRound.filter(({ contender }) => contender !== CHASQUI.name).map(({ value }) => value);
  return rates.length === 0 ? DEFAULT_RATE : Math.round(Math.max(...rates) / 20) * 10;
}

export const latency = contest((rig, contender) =>
  withDeployment(async (deployment) => {
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await deployment.startWorker();
    const perSecond = halfOfBestBaseline(rig);
    return measureLatency(rig, deployment, `Publish to receipt at ${perSecond}/s`, perSecond);
  }, contender),
);
