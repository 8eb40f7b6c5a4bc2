import { setMaxListeners } from "node:events";
import { withDeployment, type Deployment } from "../deployment";
import { NOISES, NoisyReceiver } from "../noise";
import { receiveAll, withWork, type Figure, type Rig, type Scenario } from "../scenario";
import { latencyFigures, publishSteadily } from "./latency";
import { publishRate } from "./throughput";

const PER_SECOND = 100;
const SECONDS = 4;

/** The tenant that is measured. Its endpoint is at `path`, and its burst has `events`. */
interface Bystander {
  path?: string;
  events: number;
  payloadBytes?: number;
}

/** It must want what the noise takes: slots, which a slow receiver needs, or room for heavy payloads. */
function bystanderOf(noise: string): Bystander {
  if (noise.includes("hang")) return { path: "/late200", events: 600 };
  return noise.includes("MiB") ? { events: 800, payloadBytes: 100_000 } : { events: 8000 };
}

/** The p99 at a steady rate, and then the rate of a burst. */
async function measure(rig: Rig, deployment: Deployment, label: string): Promise<[Figure, Figure]> {
  const steady = withWork(rig, { events: PER_SECOND * SECONDS });
  const { arrivals, sent } = await receiveAll(steady, publishSteadily(deployment, PER_SECOND));
  const [, p99] = latencyFigures(label, arrivals, sent, PER_SECOND);
  return [p99!, await publishRate(rig, deployment, label)];
}

/** One tenant, first alone and then beside each kind of noisy neighbour. `ONLY` picks them by a pattern. */
export const neighbours: Scenario = async (whole) => {
  const figures: Figure[] = [];
  for (const [name, noise] of Object.entries(NOISES)) {
    if (!new RegExp(process.env.ONLY ?? "").test(name)) continue;
    const { path = "", ...work } = bystanderOf(name);
    const rig = withWork(whole, { endpoints: 1, ...work });
    const receiver = new NoisyReceiver();
    const stop = new AbortController();
    setMaxListeners(0, stop.signal);
    await withDeployment(async (deployment) => {
      await deployment.addEndpoints(rig.receiverUrl + path, 1);
      await deployment.startWorker();
      await publishRate(rig, deployment);
      const [quietP99, quietRate] = await measure(rig, deployment, `${name}: alone`);
      await noise({ deployment, receiver, receiverUrl: await receiver.listen(), signal: stop.signal });
      const [p99, rate] = await measure(rig, deployment, `${name}: beside`).finally(() => stop.abort());
      figures.push(quietP99, p99, {
        label: `${name}: rate, of its own alone`,
        value: (100 * rate.value) / quietRate.value,
        unit: "%",
      });
    }).finally(() => receiver.close());
  }
  return figures;
};
