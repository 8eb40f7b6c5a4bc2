import { withDeployment } from "../deployment";
import { watchMemory } from "../memory";
import { rate, receiveAll, withWork, type Scenario } from "../scenario";
import { machineNow } from "../workload";
import { publishInBatches } from "./throughput";

/** One endpoint misses every event while it is inactive. The clock runs from the request to the last receipt. */
export const replay: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const { api } = deployment;
    const since = new Date().toISOString();
    const [id] = await deployment.addEndpoints(rig.receiverUrl, 1, { active: false, max_concurrency: 1000 });
    await publishInBatches(withWork(rig, { endpoints: 1 }), deployment);
    await api.ok("POST", `/v1/webhook-endpoints/${id}/activate`);
    const memory = watchMemory((await deployment.startWorker()).pid);
    const startedAt = machineNow();
    const request = { since, reason: "Benchmark", outside_window: true };
    const { lastAt } = await receiveAll(rig, () =>
      api.ok("POST", `/v1/webhook-endpoints/${id}/replays`, request, { "idempotency-key": "benchmark" }),
    );
    const samples = await memory();
    return [
      rate("Bulk replay to one endpoint", rig.work.events, startedAt, lastAt),
      {
        label: "Bulk replay: worker memory, first half",
        value: Math.max(...samples.slice(0, samples.length / 2)),
        unit: "MB",
      },
      { label: "Bulk replay: worker memory, peak", value: Math.max(...samples), unit: "MB" },
    ];
  });
