import type { Figure, Scenario } from "../scenario";
import { measurePublishing, PUBLISH_CONNECTIONS, publishSingly, type Send } from "./throughput";

/** An application's pool. */
const SQL_CONNECTIONS = 10;

function fromSql(prepared: boolean): Send {
  return ({ load, work }, { databaseUrl }) =>
    load.call("publishFromSql", { ...work, url: databaseUrl, connections: SQL_CONNECTIONS, prepared });
}

const OTHER_WAYS: Record<string, Send> = {
  "Svix's route": ({ load, work }, { url, publishKey }) =>
    load.call("publishAsSvix", { ...work, url, key: publishKey, connections: PUBLISH_CONNECTIONS }),
  SQL: fromSql(false),
  "SQL, prepared": fromSql(true),
};

/** Single publishes through each interface, and their share of the native rate in the same round. */
export const interfaces: Scenario = async (rig) => {
  const figures = await measurePublishing(rig, "Native", publishSingly);
  const nativeRate = figures[0]!.value;
  for (const [label, send] of Object.entries(OTHER_WAYS)) {
    const own = await measurePublishing(rig, label, send);
    const share: Figure = { label: `${label}, of native`, value: (100 * own[0]!.value) / nativeRate, unit: "%" };
    figures.push(...own, share);
  }
  return figures;
};
