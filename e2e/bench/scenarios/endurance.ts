import { copyEndpoint } from "@/e2e/support/copy-endpoint";
import { withClient } from "@/lib/platform/database/with-client";
import { addPending } from "../backlog";
import { withDeployment } from "../deployment";
import { percentile } from "../report";
import { warmUpOf, withWork, type Figure, type Scenario } from "../scenario";
import { machineNow } from "../workload";
import { publishRate } from "./throughput";

const IDLE_ENDPOINTS = 100_000;
const FUTURE_RETRIES = 1_000_000;
const STEADY_MINUTES = Number(process.env.STEADY_MINUTES ?? 10);
const SAMPLE_EVENTS = 50_000;

/** The same installation before and after it gains many idle endpoints and many retries that are not due. */
export const crowd: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const [first] = await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await deployment.startWorker();
    await publishRate(warmUpOf(rig), deployment);
    const alone = await publishRate(rig, deployment, "Publish to receipt, alone");
    await copyEndpoint(deployment, first!, "idle", IDLE_ENDPOINTS, `${rig.receiverUrl}/hang`);
    await addPending(deployment, "ep_idle1", FUTURE_RETRIES, "later");
    await deployment.query("checkpoint");
    await publishRate(warmUpOf(rig), deployment);
    return [alone, await publishRate(rig, deployment, "The same beside 100,000 idle endpoints and a million retries")];
  });

/** Full load, with a transaction left open for one minute in the middle, which stops PostgreSQL from cleaning up. */
export const steady: Scenario = (whole) =>
  withDeployment(async (deployment) => {
    const rig = withWork(whole, { events: SAMPLE_EVENTS });
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await deployment.startWorker();
    await publishRate(warmUpOf(rig), deployment);
    async function sampleFor(minutes: number, stage: string): Promise<Figure[]> {
      const endsAt = machineNow() + minutes * 60_000;
      const rates: number[] = [];
      while (machineNow() < endsAt) rates.push((await publishRate(rig, deployment)).value);
      return [
        { label: `Steady load, ${stage}: median`, value: percentile(rates, 0.5), unit: "/s" },
        { label: `Steady load, ${stage}: lowest`, value: Math.min(...rates), unit: "/s" },
      ];
    }
    const before = await sampleFor((STEADY_MINUTES - 1) / 2, "before");
    const during = await withClient(deployment.databaseUrl, async (client) => {
      await client.query("begin isolation level repeatable read; select pg_current_xact_id()");
      return sampleFor(1, "with a transaction open");
    });
    return [...before, ...during, ...(await sampleFor((STEADY_MINUTES - 1) / 2, "after"))];
  });
