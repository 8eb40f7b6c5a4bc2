import { setTimeout } from "node:timers/promises";
import { cpuTimeOf } from "../cpu";
import { withDeployment } from "../deployment";
import { watchMemory } from "../memory";
import { rate, receiveAll, withWork, type Figure, type Scenario } from "../scenario";
import { machineNow, timed } from "../workload";
import { publishInBatches } from "./throughput";

const LARGE = { events: 500, payloadBytes: 10 * 1024 * 1024 - 4096 };
const SETTLING_SECONDS = 12;
const IDLE_SECONDS = 20;

/** A worker starts on 500 payloads of 10 MiB. */
export const large: Scenario = (whole) =>
  withDeployment(async (deployment) => {
    const rig = withWork(whole, LARGE);
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    await publishInBatches(rig, deployment);
    const startedAt = machineNow();
    const { sent: memory, lastAt } = await receiveAll(rig, async () =>
      watchMemory((await deployment.startWorker()).pid),
    );
    return [
      rate("Drain payloads of 10 MiB", LARGE.events, startedAt, lastAt),
      { label: "Worker memory with 500 of them due", value: Math.max(...(await memory())), unit: "MB" },
    ];
  });

/** What is stored for each delivered event, and what the processes then use with nothing to do. */
export const idle: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const read = async (expression: string): Promise<number> =>
      (await deployment.query<{ value: number }>(`select (${expression})::float8 as value`))[0]!.value;
    await deployment.addEndpoints(rig.receiverUrl, rig.work.endpoints);
    const worker = await deployment.startWorker();
    const memory = watchMemory(worker.pid);
    await receiveAll(rig, () => publishInBatches(rig, deployment));
    const peak = Math.max(...(await memory()));
    await deployment.query("vacuum");
    await setTimeout(SETTLING_SECONDS * 1000);

    const commits = "select xact_commit from pg_stat_database where datname = current_database()";
    const commitsBefore = await read(commits);
    const meters = Object.entries({ web: deployment.web.pid, worker: worker.pid, ...deployment.storePids }).map(
      ([name, pid]) => ({ name, pid, before: cpuTimeOf(pid) }),
    );
    await setTimeout(IDLE_SECONDS * 1000);
    const shares = meters.map(({ name, pid, before }): Figure => ({
      label: `Idle: share of a core, ${name}`,
      value: (cpuTimeOf(pid) - before) / IDLE_SECONDS / 10_000,
      unit: "%",
    }));
    const history =
      "select sum(pg_total_relation_size('chasqui.' || name)) from unnest('{event,delivery,attempt}'::text[]) as name";
    return [
      ...shares,
      { label: "Idle: queries", value: ((await read(commits)) - commitsBefore) / IDLE_SECONDS, unit: "queries/s" },
      { label: "Worker memory at full speed", value: peak, unit: "MB" },
      { label: "Stored for each delivered event", value: (await read(history)) / rig.work.events, unit: "bytes" },
    ];
  });

/** From launching a process on a migrated database until it says that it is ready. */
export const start: Scenario = () =>
  withDeployment(async (deployment) => [
    { label: "Start a worker", value: await timed(() => deployment.startWorker()), unit: "ms" },
    { label: "Start a web process", value: await timed(() => deployment.startWeb()), unit: "ms" },
  ]);
