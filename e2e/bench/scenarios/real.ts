import type { Environment } from "@/lib/platform/settings";
import { meterCpu } from "../cpu";
import { databaseBytes, settledDatabaseBytes } from "../database";
import { meterMemory } from "../memory";
import { REAL_ORIGINS } from "../real-traffic";
import {
  contest,
  following,
  rate,
  receiveAll,
  warmUpOf,
  withWork,
  type Figure,
  type Rig,
  type Scenario,
} from "../scenario";
import { withSecureOrigins } from "../secure-origins";
import { withSender, type Sender } from "../sender";
import { commonRate, measureLatency } from "./latency";
import { publishSingly } from "./throughput";

const LABEL = "Real traffic";
const RATE_LABEL = `${LABEL}, publish to receipt`;
/** The clock stops when this part has arrived, so that a few stragglers do not decide the rate. */
const TIMED_SHARE = 0.99;

async function atFullSpeed(rig: Rig, sender: Sender): Promise<Figure[]> {
  const { events, endpoints } = rig.work;
  const send = (part: Rig): Promise<number> => publishSingly(part, sender);
  const bytesBefore = await databaseBytes(sender.databaseUrl);
  // It reaches every origin, and leaves its last requests in flight, so the timed part does not start on idle slots.
  const warmUp = withWork(rig, { events: Math.max(warmUpOf(rig).work.events, endpoints) });
  await receiveAll(warmUp, send);

  // Most of PostgreSQL's memory is its buffers, which all contenders share.
  const { PostgreSQL: _shared, ...ownPids } = sender.pids;
  const stopMemory = meterMemory(LABEL, ownPids);
  const stopCpu = meterCpu(LABEL, { load: rig.load.pid, ...sender.pids, receiver: rig.receiver.pid });
  const { sent, arrivals } = await receiveAll(following(warmUp, rig), send);
  const used = [...stopCpu(events), ...(await stopMemory())];
  const timed = Math.ceil(events * TIMED_SHARE);
  const stored = (await settledDatabaseBytes(sender.databaseUrl)) - bytesBefore;
  return [
    rate(RATE_LABEL, timed, sent, arrivals.sort()[timed - 1]!),
    ...used,
    { label: `${LABEL}: PostgreSQL's disk for each`, value: stored / (warmUp.work.events + events), unit: "bytes" },
  ];
}

function realContest(origins: string[], trust: Environment, measure: typeof atFullSpeed): Scenario {
  const urls = origins.map((origin, index) => `${origin}/real/${index}`);
  const work = { endpoints: origins.length, idempotent: true, realSizes: true };
  return contest((rig, contender) =>
    withSender(contender, urls, (sender) => measure(withWork(rig, work), sender), trust),
  );
}

/** Each contender at full speed on the traffic of real-traffic.ts, and then afresh at a rate that all can hold. */
export const real: Scenario = (rig) =>
  withSecureOrigins(rig, Math.min(REAL_ORIGINS, rig.work.events), async (origins, trust) => {
    const fullSpeed = await realContest(origins, trust, atFullSpeed)(rig);
    const perSecond = commonRate({ ...rig, figures: [...rig.figures, ...fullSpeed] }, RATE_LABEL);
    const steadily = realContest(origins, trust, async (own, sender) => {
      const toEachOrigin = withWork(own, { events: origins.length });
      await receiveAll(toEachOrigin, (part) => publishSingly(part, sender));
      return measureLatency(following(toEachOrigin, own), sender, `${LABEL} at ${perSecond}/s`, perSecond);
    });
    return [...fullSpeed, ...(await steadily(rig))];
  });
