import { withDeployment, type Deployment } from "../deployment";
import { rate, receiveAll, type Rig, type Scenario } from "../scenario";

export const LIMIT_LABEL = "Sign and send, no storage";

const SEND_CONNECTIONS = 128;
const PUBLISH_CONNECTIONS = 128;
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

/** From the first request of a freshly started worker to its last. */
export const drain: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await publishInBatches(rig, deployment);
    const { firstAt, lastAt } = await receiveAll(rig, () => deployment.startWorker());
    return [rate("Drain a backlog", rig.work.events, firstAt, lastAt)];
  });

/** From the first publish to the last receipt. */
export const publish: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const { url, publishKey: key } = deployment;
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await deployment.startWorker();
    const { sent, lastAt } = await receiveAll(rig, () =>
      rig.load.call("publish", { ...rig.work, url, key, connections: PUBLISH_CONNECTIONS }),
    );
    return [rate("Single publishes, to receipt", rig.work.events, sent, lastAt)];
  });
