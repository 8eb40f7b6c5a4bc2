import type { ChasquiProcess } from "@/e2e/support/processes";
import { withDeployment } from "../deployment";
import { watchMemory } from "../memory";
import { rate, receiveAll, withWork, type Figure, type Rig, type Scenario } from "../scenario";
import { machineNow } from "../workload";
import { publishInBatches } from "./throughput";

/** The clock runs from the request to the last receipt. */
async function measureReplay(
  rig: Rig,
  label: string,
  worker: ChasquiProcess,
  request: (headers: Record<string, string>) => Promise<unknown>,
): Promise<Figure[]> {
  const memory = watchMemory(worker.pid);
  const startedAt = machineNow();
  const { lastAt } = await receiveAll(rig, () => request({ "idempotency-key": "benchmark" }));
  const samples = await memory();
  return [
    rate(label, rig.work.events, startedAt, lastAt),
    {
      label: `${label}: worker memory, first half`,
      value: Math.max(...samples.slice(0, samples.length / 2)),
      unit: "MB",
    },
    { label: `${label}: worker memory, peak`, value: Math.max(...samples), unit: "MB" },
  ];
}

/** One endpoint misses every event while it is inactive. */
const catchUp: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const { api } = deployment;
    const request = { since: new Date().toISOString(), reason: "Benchmark", outside_window: true };
    const [id] = await deployment.addEndpoints(rig.receiverUrl, 1, { active: false, max_concurrency: 1000 });
    await publishInBatches(withWork(rig, { endpoints: 1 }), deployment);
    await api.ok("POST", `/v1/webhook-endpoints/${id}/activate`);
    return measureReplay(rig, "Replay of a range to one endpoint", await deployment.startWorker(), (headers) =>
      api.ok("POST", `/v1/webhook-endpoints/${id}/replays`, request, headers),
    );
  });

/** Every endpoint gets all of its events once more. */
const acrossEndpoints: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    const worker = await deployment.startWorker();
    await receiveAll(rig, (part) => publishInBatches(part, deployment));
    await deployment.until("not exists (select from chasqui.lease)");
    const request = { action: "replay", filter: { status: "delivered" }, reason: "Benchmark" };
    return measureReplay(rig, "Bulk replay to every endpoint", worker, (headers) =>
      deployment.api.ok("POST", "/v1/bulk-operations", request, headers),
    );
  });

export const replay: Scenario = async (rig) => [...(await catchUp(rig)), ...(await acrossEndpoints(rig))];
