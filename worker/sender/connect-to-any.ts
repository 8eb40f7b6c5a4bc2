import { isIP, type Socket } from "node:net";

/** Opens a socket to one address. The signal ends it at any stage, even once it is open. */
export type ConnectTo = (address: string, port: number, signal: AbortSignal) => Promise<Socket>;

/** An address gets this head start before the next one is tried beside it. */
const HEAD_START_MS = 250;
const MAX_ADDRESSES_PER_FAMILY = 4;

/** Node's own `autoSelectFamily` gives up on an address when it starts the next, which fails distant receivers. */
export function connectToAny(
  addresses: string[],
  port: number,
  signal: AbortSignal,
  connectTo: ConnectTo,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const waiting = [4, 6].flatMap((family) =>
      addresses.filter((each) => isIP(each) === family).slice(0, MAX_ADDRESSES_PER_FAMILY),
    );
    const racing = new Set<AbortController>();
    let headStart: NodeJS.Timeout | undefined;
    let firstError: Error | undefined;

    function dialNext(): void {
      clearTimeout(headStart);
      const address = signal.aborted ? undefined : waiting.shift();
      if (address === undefined) return;
      const entrant = new AbortController();
      signal.addEventListener("abort", () => entrant.abort());
      racing.add(entrant);
      if (waiting.length > 0) headStart = setTimeout(dialNext, HEAD_START_MS);
      connectTo(address, port, entrant.signal).then(
        (socket) => {
          if (!racing.delete(entrant)) return;
          clearTimeout(headStart);
          for (const rival of racing) rival.abort();
          racing.clear();
          resolve(socket);
        },
        (error: Error) => {
          if (!racing.delete(entrant)) return;
          firstError ??= error;
          dialNext();
          if (racing.size === 0) reject(firstError);
        },
      );
    }

    dialNext();
  });
}
