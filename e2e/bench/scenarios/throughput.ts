import { meterCpu } from "../cpu";
import { withDeployment, type Deployment } from "../deployment";
import { rate, receiveAll, type Rig, type Scenario } from "../scenario";
import { WARM_UP_EVENTS } from "../workload";

export const LIMIT_LABEL = "Sign and send, no storage";

const SEND_CONNECTIONS = 128;
const PUBLISH_CONNECTIONS = 256;
const BATCH_BYTES = 512 * 1024;

export function publishInBatches({ load, work }: Rig, { url, publishKey }: Deployment): Promise<number> {
  const batchSize = Math.min(500, Math.ceil(BATCH_BYTES / work.payloadBytes));
  return load.call("publish", { ...work, url, key: publishKey, connections: 4, batchSize });
}

export const limit: Scenario = async (rig) => {
  const { sent, lastAt } = await receiveAll(rig, () =>
    rig.load.call("signAndSend", { ...rig.work, url: rig.receiverUrl, connections: SEND_CONNECTIONS }),
  );
  return [rate(LIMIT_LABEL, rig.work.events, sent, lastAt)];
};

/** A worker starts on a backlog. The clock runs from the end of its warm-up to the last receipt. */
export const drain: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    const events = rig.work.events + WARM_UP_EVENTS;
    await publishInBatches({ ...rig, work: { ...rig.work, events } }, deployment);
    const {
      warmAt,
      lastAt,
      sent: cpu,
    } = await receiveAll(
      rig,
      async () => {
        const worker = await deployment.startWorker();
        return meterCpu("Drain", {
          worker: worker.pid,
          PostgreSQL: deployment.postgresPid,
          receiver: rig.receiver.pid,
        });
      },
      events,
    );
    return [rate("Drain a backlog", rig.work.events, warmAt, lastAt), ...cpu(events)];
  });

/** From the first publish to the last receipt. */
export const publish: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const { url, publishKey: key } = deployment;
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    const worker = await deployment.startWorker();
    const send = (events: number): Promise<number> =>
      rig.load.call("publish", { ...rig.work, events, url, key, connections: PUBLISH_CONNECTIONS });
    await receiveAll(rig, () => send(WARM_UP_EVENTS), WARM_UP_EVENTS);
    const cpu = meterCpu("Publish", {
      load: rig.load.pid,
      web: deployment.web.pid,
      PostgreSQL: deployment.postgresPid,
      worker: worker.pid,
      receiver: rig.receiver.pid,
    });
    const { sent, lastAt } = await receiveAll(rig, () => send(rig.work.events));
    return [rate("Single publishes, to receipt", rig.work.events, sent, lastAt), ...cpu(rig.work.events)];
  });
