import { Argument, Command, InvalidArgumentError } from "commander";
import { startTestCluster } from "../support/database";
import { startChild } from "./child";
import type { LoadCommands } from "./programs/load";
import type { ReceiverCommands } from "./programs/receiver";
import { describeMachine, formatFigure, printSummary } from "./report";
import type { Figure, Rig, Scenario } from "./scenario";
import { replay } from "./scenarios/replay";
import { drain, limit, publish } from "./scenarios/throughput";
import { WARM_UP_EVENTS } from "./workload";

const SCENARIOS: Record<string, Scenario> = { limit, drain, publish, replay };

function positiveInteger(text: string): number {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number above 0.");
  return Number(text);
}

async function run(names: string[], { rounds, ...work }: Rig["work"] & { rounds: number }): Promise<void> {
  const cluster = await startTestCluster({ durable: true });
  const receiver = startChild<ReceiverCommands>("receiver");
  const load = startChild<LoadCommands>("load");
  try {
    const rig: Rig = { receiver, load, work, receiverUrl: await receiver.call("listen", undefined) };
    console.log(
      `${describeMachine()}. ${work.events} events of ${work.payloadBytes} bytes, ${work.endpoints} endpoints, fsync on.`,
    );
    // The limit must not be the one that warms up the receiver.
    await limit({ ...rig, work: { ...work, events: WARM_UP_EVENTS } });
    const figures: Figure[] = [];
    for (let round = 1; round <= rounds; round++) {
      for (const name of names) {
        const measured = await SCENARIOS[name]!(rig);
        for (const figure of measured) console.log(`Round ${round}. ${formatFigure(figure)}`);
        figures.push(...measured);
      }
    }
    printSummary(figures);
  } finally {
    await Promise.all([receiver.stop(), load.stop()]);
    await cluster.stop();
  }
}

await new Command("npm run bench --")
  .description("Measures Chasqui's real processes on a throw-away database, counting at the receiver.")
  .addArgument(new Argument("[scenarios...]").choices(Object.keys(SCENARIOS)).default(Object.keys(SCENARIOS)))
  .option("--rounds <count>", "interleaved rounds", positiveInteger, 3)
  .option("--events <count>", "events in each round", positiveInteger, 100_000)
  .option("--endpoints <count>", "endpoints, each with a tenant of its own", positiveInteger, 100)
  .option("--payload-bytes <count>", "size of each payload", positiveInteger, 1024)
  .action(run)
  .parseAsync();
