import type { Child } from "../support/child";
import { isRival, type Contender } from "./contenders";
import type { LoadCommands, Work } from "./programs/load";
import type { ReceiverCommands, Tally } from "./programs/receiver";

const ARRIVAL_TIMEOUT_MS = 300_000;
/** The events sent before the clock starts, as a part of those that are timed. V8 compiles the hot path meanwhile. */
const WARM_UP_SHARE = 0.2;

/** What every scenario is given. */
export interface Rig {
  receiver: Child<ReceiverCommands>;
  receiverUrl: string;
  load: Child<LoadCommands>;
  work: Work;
  contenders: Contender[];
  /** What has been measured so far. */
  figures: Figure[];
  /** Set for a rival, whose repeats are counted. For any other a repeat is a fault, since nothing crashes here. */
  onRepeats?(count: number): void;
}

export interface Figure {
  label: string;
  /** Set where several did the same work. */
  contender?: string;
  value: number;
  unit: "/s" | "ms" | "µs" | "MB" | "bytes" | "%" | "queries/s" | "events";
}

export type Scenario = (rig: Rig) => Promise<Figure[]>;

/** A scenario that each contender runs in turn, on its share of the events. */
export function contest(run: (rig: Rig, contender: Contender) => Promise<Figure[]>): Scenario {
  return async (rig) => {
    const figures: Figure[] = [];
    for (const contender of rig.contenders) {
      let repeats = 0;
      const onRepeats = isRival(contender) ? (count: number): void => void (repeats += count) : undefined;
      const events = Math.ceil(rig.work.events * contender.share);
      const own = await run(withWork({ ...rig, onRepeats }, { events }), contender);
      if (repeats > 0) own.push({ label: `${own[0]!.label}: repeats`, value: repeats, unit: "events" });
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

/** Numbers the events of `rig` after those of `earlier`. */
export function following(earlier: Rig, rig: Rig): Rig {
  return withWork(rig, { first: (earlier.work.first ?? 0) + earlier.work.events });
}

type Received<Sent> = Tally & { sent: Sent; missing: number };

/** Runs `send`, and then waits up to `patienceMs` for its events to reach the receiver. */
export async function receiveWithin<Sent>(
  patienceMs: number,
  rig: Rig,
  send: (rig: Rig) => Promise<Sent>,
): Promise<Received<Sent>> {
  await rig.receiver.call("expect", rig.work);
  const sent = await send(rig);
  const tally = await rig.receiver.call("complete", patienceMs);
  if (tally.repeats > 0 && !rig.onRepeats) throw new Error(`${tally.repeats} events arrived twice`);
  rig.onRepeats?.(tally.repeats);
  return { ...tally, sent };
}

/** The same, but each event must arrive. */
export async function receiveAll<Sent>(rig: Rig, send: (rig: Rig) => Promise<Sent>): Promise<Received<Sent>> {
  const received = await receiveWithin(ARRIVAL_TIMEOUT_MS, rig, send);
  if (received.missing > 0) throw new Error(`${received.missing} events never arrived`);
  return received;
}

export function rate(label: string, events: number, fromMs: number, toMs: number): Figure {
  return { label, value: (events * 1000) / (toMs - fromMs), unit: "/s" };
}
