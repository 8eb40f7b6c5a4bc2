import { isIP, type Socket } from "node:net";
import { ownFailureOf } from "@/lib/protocol/own-failure";
import { errorCode } from "./failure";
import type { Addresses } from "./resolver";

/** Opens a socket to one address. The signal ends it at any stage, even once it is open. */
export type ConnectTo = (address: string, port: number, signal: AbortSignal) => Promise<Socket>;

/** An address gets this head start before the next one is tried beside it. */
const HEAD_START_MS = 250;
/** The oldest gives way to the next, so that a name with many silent addresses cannot use up the sockets. */
const MAX_RACING = 8;
/** A name server can list thousands, and each attempt would knock at all of them. */
const MAX_TRIED = 64;

const NO_ROUTE = ["ENETUNREACH", "EADDRNOTAVAIL", "EAFNOSUPPORT"];

/** Node's own `autoSelectFamily` gives up on an address when it starts the next, which fails distant receivers. */
export function connectToAny(
  { known, late }: Addresses,
  port: number,
  signal: AbortSignal,
  connectTo: ConnectTo,
): Promise<Socket> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const waiting = [...known];
    const racing = new Set<AbortController>();
    const errors: Error[] = [];
    let headStart: NodeJS.Timeout | undefined;
    let moreMayCome = late !== null;
    let won = false;
    let tried = 0;
    let lastFamily = 6;

    /** The families take turns, IPv4 first, since what stops one address often stops its whole family. */
    function takeAddress(): string | undefined {
      if (tried === MAX_TRIED) return undefined;
      const position = waiting.findIndex((each) => isIP(each) !== lastFamily);
      return waiting.splice(Math.max(0, position), 1)[0];
    }

    function dropAllBut(winner?: AbortController): void {
      clearTimeout(headStart);
      for (const entrant of racing) if (entrant !== winner) drop(entrant);
    }

    function drop(entrant: AbortController): void {
      racing.delete(entrant);
      entrant.abort();
    }

    function dialNext(): void {
      clearTimeout(headStart);
      headStart = undefined;
      if (won || signal.aborted) return;
      const address = takeAddress();
      if (address !== undefined) dial(address);
      else if (racing.size === 0 && !moreMayCome) reject(mostTelling(errors));
    }

    function dial(address: string): void {
      const [oldest] = racing;
      if (oldest && racing.size === MAX_RACING) drop(oldest);
      const entrant = new AbortController();
      racing.add(entrant);
      tried += 1;
      lastFamily = isIP(address);
      if (waiting.length > 0 || moreMayCome) headStart = setTimeout(dialNext, HEAD_START_MS);
      connectTo(address, port, entrant.signal).then(
        (socket) => {
          if (!racing.has(entrant)) return;
          won = true;
          dropAllBut(entrant);
          resolve(socket);
        },
        (error: Error) => {
          if (!racing.delete(entrant)) return;
          errors.push(error);
          dialNext();
        },
      );
    }

    signal.addEventListener("abort", () => {
      dropAllBut();
      reject(signal.reason as Error);
    });
    void late?.then((addresses) => {
      moreMayCome = false;
      waiting.push(...addresses);
      if (headStart === undefined) dialNext();
    });
    dialNext();
  });
}

/** An address that our own failure kept us from trying may be the one that listens. A lack of route says least. */
function mostTelling(errors: Error[]): Error {
  return (
    errors.find((error) => ownFailureOf({ error: "connection", cause: errorCode(error) }) !== null) ??
    errors.find((error) => !NO_ROUTE.includes(errorCode(error))) ??
    errors[0] ??
    new Error("There is no address to try")
  );
}
