import { addPending } from "../backlog";
import { withDeployment } from "../deployment";
import { watchMemory } from "../memory";
import { withWork, type Scenario } from "../scenario";
import { inParallel } from "../workload";
import { measureLatency } from "./latency";

const HEALTHY_PER_SECOND = 100;
const DUE_ON_SLOW = 1_000_000;
const HANGING = 1000;
const HANGING_TENANTS = 11;
const DUE_ON_EACH_HANGING = 5;

/** One healthy endpoint, first alone and then beside a slow one with a million due and a thousand that never answer. */
export const isolation: Scenario = (whole) =>
  withDeployment(async (deployment) => {
    const rig = withWork(whole, { endpoints: 1 });
    const { api } = deployment;
    await deployment.addEndpoints(rig.receiverUrl, 1);
    const quietWorker = await deployment.startWorker();
    const quiet = await measureLatency(rig, deployment, "A healthy endpoint alone", HEALTHY_PER_SECOND);
    await quietWorker.stop();

    const add = (tenant: number, path: string, type: string): Promise<{ id: string }> =>
      api.ok("POST", "/v1/webhook-endpoints", {
        tenant_id: `noisy-${tenant}`,
        url: rig.receiverUrl + path,
        event_types: [type],
      });
    await addPending(deployment, (await add(0, "/slow", "backlog")).id, DUE_ON_SLOW, "due");
    await inParallel(HANGING, 4, (index) => add(index % HANGING_TENANTS, "/hang", "hang"));
    const events = Array.from({ length: HANGING_TENANTS * DUE_ON_EACH_HANGING }, (_, index) => ({
      tenant_id: `noisy-${index % HANGING_TENANTS}`,
      type: "hang",
      payload: {},
    }));
    await api.ok("POST", "/v1/webhook-events/batch", { events });

    const memory = watchMemory((await deployment.startWorker()).pid);
    const beside = await measureLatency(
      rig,
      deployment,
      "The same beside a million due and 1,000 hanging",
      HEALTHY_PER_SECOND,
    );
    if ((await rig.receiver.call("countHanging", undefined)) < HANGING / 2)
      throw new Error("Too few requests were hanging");
    return [...quiet, ...beside, { label: "Worker memory there", value: Math.max(...(await memory())), unit: "MB" }];
  });
