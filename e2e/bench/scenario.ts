import type { Child } from "./child";
import type { Load, LoadCommands } from "./programs/load";
import type { ReceiverCommands, Tally } from "./programs/receiver";

const ARRIVAL_TIMEOUT_MS = 300_000;

/** What every scenario is given. */
export interface Rig {
  receiver: Child<ReceiverCommands>;
  receiverUrl: string;
  load: Child<LoadCommands>;
  work: Pick<Load, "events" | "endpoints" | "payloadBytes">;
}

export interface Figure {
  label: string;
  value: number;
  unit: "/s" | "ms" | "µs" | "MB";
}

export type Scenario = (rig: Rig) => Promise<Figure[]>;

/** Runs `send`, and waits until each event has reached the receiver. A repeat is a fault, since nothing crashes here. */
export async function receiveAll<Sent>(
  rig: Rig,
  send: () => Promise<Sent>,
  events = rig.work.events,
): Promise<Tally & { sent: Sent }> {
  await rig.receiver.call("expect", events);
  const sent = await send();
  const tally = await rig.receiver.call("complete", ARRIVAL_TIMEOUT_MS);
  if (tally.repeats > 0) throw new Error(`${tally.repeats} events arrived twice`);
  return { ...tally, sent };
}

export function rate(label: string, events: number, fromMs: number, toMs: number): Figure {
  return { label, value: (events * 1000) / (toMs - fromMs), unit: "/s" };
}
