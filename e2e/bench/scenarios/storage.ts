import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { meterCpu } from "../cpu";
import { withDeployment, type Deployment } from "../deployment";
import { realAnswer } from "../real-traffic";
import type { Figure, Rig, Scenario } from "../scenario";
import { publishInBatches } from "./throughput";

const SIZES = `
  select relname as table, pg_table_size(oid)::float8 as rows, pg_indexes_size(oid)::float8 as indexes from pg_class
  where relnamespace = 'chasqui'::regnamespace and relname in ('event', 'delivery', 'attempt') order by 1`;

async function measureDisk(label: string, { query }: Deployment, events: number): Promise<Figure[]> {
  const sizes = await query<{ table: string; rows: number; indexes: number }>(SIZES);
  const parts = sizes.flatMap(({ table, rows, indexes }): [string, number][] => [
    [`${table} rows`, rows],
    [`${table} indexes`, indexes],
  ]);
  parts.push(["all", parts.reduce((sum, [, bytes]) => sum + bytes, 0)]);
  return parts.map(([name, bytes]) => ({
    label: `${label}: disk for each, ${name}`,
    value: bytes / events,
    unit: "bytes",
  }));
}

/** Drains a backlog to a receiver that answers as one origin of real traffic does, but at once and with no failures. */
async function drainTo(rig: Rig, origin: number): Promise<Figure[]> {
  const { events, endpoints } = rig.work;
  const label = `Answered ${realAnswer(origin, 0, false).status}`;
  let received = 0;
  const answer = (response: ServerResponse): void => {
    const { status, headers, body } = realAnswer(origin, received++, false);
    response.writeHead(status, headers).end(body);
    if (received === events) server.emit("drained");
  };
  const server = createServer((request, response) => request.resume().on("end", () => answer(response)));
  await once(server.listen(0, "127.0.0.1"), "listening");
  try {
    return await withDeployment(async (deployment) => {
      await deployment.addEndpoints(`http://127.0.0.1:${(server.address() as AddressInfo).port}`, endpoints);
      await publishInBatches(rig, deployment);
      await deployment.query("vacuum analyze");
      const drained = once(server, "drained");
      const worker = await deployment.startWorker();
      const stopCpu = meterCpu(label, { worker: worker.pid, ...deployment.storePids });
      await drained;
      await deployment.until("not exists (select from chasqui.lease)");
      return [...stopCpu(events), ...(await measureDisk(label, deployment, events))];
    });
  } finally {
    server.close();
  }
}

/** What a delivery costs in processor time and disk, by the status of its answer. */
export const storage: Scenario = async (rig) => {
  const figures: Figure[] = [];
  for (const origin of [0, 1, 2]) figures.push(...(await drainTo(rig, origin)));
  return figures;
};
