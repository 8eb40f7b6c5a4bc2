import type { Child } from "../support/child";
import type { Contender } from "./contenders";
import type { Load, LoadCommands } from "./programs/load";
import type { ReceiverCommands, Tally } from "./programs/receiver";

const ARRIVAL_TIMEOUT_MS = 300_000;
/** The events sent before the clock starts, as a part of those that are timed. V8 compiles the hot path meanwhile. */
const WARM_UP_SHARE = 0.2;

export type Work = Pick<Load, "events" | "endpoints" | "payloadBytes">;

/** What every scenario is given. */
export interface Rig {
  receiver: Child<ReceiverCommands>;
  receiverUrl: string;
  load: Child<LoadCommands>;
  work: Work;
  contenders: Contender[];
  /** What has been measured so far. */
  figures: Figure[];
}

export interface Figure {
  label: string;
  /** Set where several did the same work. */
  contender?: string;
  value: number;
  unit: "/s" | "ms" | "µs" | "MB" | "bytes" | "%" | "queries/s";
}

export type Scenario = (rig: Rig) => Promise<Figure[]>;

/** A scenario that each contender runs in turn, on its share of the events. */
export function contest(run: (rig: Rig, contender: Contender) => Promise<Figure[]>): Scenario {
  return async (rig) => {
    const figures: Figure[] = [];
    for (const contender of rig.contenders) {
      const own = await run(withWork(rig, { events: Math.ceil(rig.work.events * contender.share) }), contender);
      figures.push(...own.map((figure) => ({ ...figure, contender: contender.name })));
    }
    return figures;
  };
}

export function withWork(rig: Rig, work: Partial<Work>): Rig {
  return { ...rig, work: { ...rig.work, ...work } };
}

export function warmUpOf(rig: Rig): Rig {
  return withWork(rig, { events: Math.ceil(rig.work.events * WARM_UP_SHARE) });
}

/** Runs `send`, and waits until each event has reached the receiver. A repeat is a fault, since nothing crashes here. */
export async function receiveAll<Sent>(rig: Rig, send: (rig: Rig) => Promise<Sent>): Promise<Tally & { sent: Sent }> {
  await rig.receiver.call("expect", rig.work.events);
  const sent = await send(rig);
  const tally = await rig.receiver.call("complete", ARRIVAL_TIMEOUT_MS);
  if (tally.repeats > 0) throw new Error(`${tally.repeats} events arrived twice`);
  return { ...tally, sent };
}

export function rate(label: string, events: number, fromMs: number, toMs: number): Figure {
  return { label, value: (events * 1000) / (toMs - fromMs), unit: "/s" };
}
