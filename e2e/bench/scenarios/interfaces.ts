import type { SqlStyle } from "../programs/load";
import { withWork, type Figure, type Scenario } from "../scenario";
import { measurePublishing, publishSingly, type Send } from "./throughput";

const SQL_CONNECTIONS = 32;

function fromSql(style: SqlStyle): Send {
  return ({ load, work }, { databaseUrl }) =>
    load.call("publishFromSql", { ...work, url: databaseUrl, connections: SQL_CONNECTIONS, ...style });
}

const OTHER_WAYS: Record<string, Send> = {
  "Svix's route": (rig, sender) => publishSingly(withWork(rig, { idempotent: true }), { ...sender, dialect: "svix" }),
  "SQL, prepared": fromSql({ prepared: true, perStatement: 1 }),
  "SQL, not prepared": fromSql({ prepared: false, perStatement: 1 }),
  "SQL, four in a transaction": fromSql({ prepared: true, perStatement: 4 }),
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
