import { meterMemory } from "@/e2e/bench/memory";
import type { ChasquiProcess } from "@/e2e/support/processes";
import { BUILT_IN_POLICIES, DEFAULT_POLICY } from "@/lib/contracts/policies/built-in-policies";
import { withDeployment, type Deployment } from "../deployment";
import { rate, receiveAll, warmUpOf, withWork, type Figure, type Rig, type Scenario } from "../scenario";
import { withSecureOrigins } from "../secure-origins";
import { FAN_OUT, inParallel, tenantOf } from "../workload";
import { publishInBatches, publishSingly } from "./throughput";

/** One way in which real traffic differs from the main benchmark's. */
interface Variant {
  /** The part of the events that it runs on. */
  share?: number;
  work?: Partial<Rig["work"]>;
  /** Adds the endpoints, and starts the worker. */
  prepare?(rig: Rig, deployment: Deployment): Promise<ChasquiProcess>;
  send?(rig: Rig, deployment: Deployment): Promise<number>;
}

function endpointsWith(path: string, fields: object = {}): NonNullable<Variant["prepare"]> {
  return async (rig, deployment) => {
    await deployment.addEndpoints(rig.receiverUrl + path, rig.work.endpoints, fields);
    return deployment.startWorker();
  };
}

function overTls(rig: Rig, deployment: Deployment): Promise<ChasquiProcess> {
  return withSecureOrigins(rig, 1, async ([origin], trust) => {
    await deployment.addEndpoints(origin!, rig.work.endpoints);
    return deployment.startWorker(trust);
  });
}

async function addEach(
  deployment: Deployment,
  count: number,
  endpointOf: (index: number) => Promise<object>,
): Promise<ChasquiProcess> {
  await inParallel(count, 8, async (index) =>
    deployment.api.ok("POST", "/v1/webhook-endpoints", await endpointOf(index)),
  );
  return deployment.startWorker();
}

const VARIANTS: Record<string, Variant> = {
  plain: {},
  "in batches of 500": { send: publishInBatches },
  "with idempotency keys": {
    send: (rig, deployment) => publishSingly(withWork(rig, { idempotent: true }), deployment),
  },
  "over HTTPS": { prepare: overTls },
  "to 1,000 origins": {
    work: { endpoints: 1000 },
    prepare: (rig, deployment) =>
      addEach(deployment, 1000, async (index) => ({
        tenant_id: tenantOf(index, 1000),
        url: `${await rig.receiver.call("listen", undefined)}/`,
      })),
  },
  "to receivers that take 500 ms": { prepare: endpointsWith("/late500") },
  "with a fan-out of 100": {
    work: { endpoints: 1 },
    prepare: (rig, deployment) =>
      addEach(deployment, FAN_OUT, async (index) => ({
        tenant_id: tenantOf(0, 1),
        url: `${rig.receiverUrl}/each/${index}`,
      })),
    send: (rig, deployment) => publishSingly(withWork(rig, { events: rig.work.events / FAN_OUT }), deployment),
  },
  "with payloads of 100 KB": { share: 0.1, work: { payloadBytes: 100_000 } },
  "with half of the attempts failing": {
    share: 0.5,
    async prepare(rig, deployment) {
      await deployment.api.ok("POST", "/v1/delivery-policies", { name: "soon", retry: { delays_seconds: [0.1] } });
      return endpointsWith("/once", { policy: "soon" })(rig, deployment);
    },
  },
  ...Object.fromEntries(
    Object.keys(BUILT_IN_POLICIES)
      .filter((policy) => policy !== DEFAULT_POLICY)
      .map((policy) => [`under ${policy}`, { prepare: endpointsWith("", { policy }) }]),
  ),
};

/** Publish to receipt, in deliveries a second, under each variant. `ONLY` picks variants by a pattern. */
export const wide: Scenario = async (whole) => {
  const figures: Figure[] = [];
  for (const [name, variant] of Object.entries(VARIANTS)) {
    if (!new RegExp(process.env.ONLY ?? "").test(name)) continue;
    const { share = 1, work, prepare = endpointsWith(""), send = publishSingly } = variant;
    // A round number, so that the warm-up is a whole number of fan-outs too.
    const rig = withWork(whole, { ...work, events: Math.ceil((whole.work.events * share) / 500) * 500 });
    const label = `Publish to receipt, ${name}`;
    await withDeployment(async (deployment) => {
      const worker = await prepare(rig, deployment);
      await receiveAll(warmUpOf(rig), (part) => send(part, deployment));
      const memory = meterMemory(label, { worker: worker.pid });
      const { sent, lastAt } = await receiveAll(rig, (part) => send(part, deployment));
      figures.push(rate(label, rig.work.events, sent, lastAt), ...(await memory()));
    });
  }
  return figures;
};
