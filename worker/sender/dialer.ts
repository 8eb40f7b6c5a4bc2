import { once } from "node:events";
import { connect, isIP, type Socket } from "node:net";
import { connect as connectTls, createSecureContext, rootCertificates } from "node:tls";
import { LRUCache } from "lru-cache";
import { bareHost, type AddressGuard } from "@/lib/protocol/address-guard";
import { errorCode, SendFailure } from "./failure";
import type { NameResolver } from "./resolver";

/** Opens a socket to an origin. This is the only place that connects, so nothing gets round the guard. */
export type Dial = (origin: URL, signal: AbortSignal) => Promise<Socket>;

/** An address gets this head start before the next one is tried beside it. */
const HEAD_START_MS = 250;
const MAX_ADDRESSES_PER_FAMILY = 4;

export function createDialer(guard: AddressGuard, resolver: NameResolver, extraCas?: string[]): Dial {
  const secureContext = createSecureContext(extraCas && { ca: [...rootCertificates, ...extraCas] });
  const sessions = new LRUCache<string, Buffer>({ max: 1000, ttl: 300_000 });

  async function allowedAddresses(origin: URL): Promise<string[]> {
    const refusal = guard.checkUrl(origin);
    if (refusal) throw new SendFailure("blocked_address", refusal);
    const host = bareHost(origin);
    const addresses = isIP(host) ? [host] : await resolver.resolve(host).catch(failLookup);
    const refusals = addresses.map((address) => guard.checkAddress(address, origin.protocol));
    const allowed = addresses.filter((_, index) => refusals[index] === null);
    if (allowed.length === 0) {
      throw new SendFailure("blocked_address", refusals.includes("plain_http") ? "plain_http" : "private_address");
    }
    return [4, 6].flatMap((family) =>
      allowed.filter((each) => isIP(each) === family).slice(0, MAX_ADDRESSES_PER_FAMILY),
    );
  }

  async function secure(socket: Socket, origin: URL): Promise<Socket> {
    const host = bareHost(origin);
    const secured = connectTls({
      socket,
      host,
      servername: isIP(host) ? undefined : host.replace(/\.$/, ""),
      secureContext,
      session: sessions.get(origin.host),
      ALPNProtocols: ["http/1.1"],
    });
    secured.on("session", (session: Buffer) => sessions.set(origin.host, session));
    try {
      await once(secured, "secureConnect");
      return secured;
    } catch (error) {
      sessions.delete(origin.host);
      throw new SendFailure("tls", errorCode(error));
    }
  }

  return async (origin, signal) => {
    const addresses = await allowedAddresses(origin);
    signal.throwIfAborted();
    const isHttps = origin.protocol === "https:";
    const socket = await connectToAny(addresses, Number(origin.port || (isHttps ? 443 : 80)), signal);
    return isHttps ? secure(socket, origin) : socket;
  };
}

/** Node's own `autoSelectFamily` gives up on an address when it starts the next, which fails distant receivers. */
function connectToAny(addresses: string[], port: number, signal: AbortSignal): Promise<Socket> {
  return new Promise((resolve, reject) => {
    const waiting = [...addresses];
    const racing = new Set<Socket>();
    let headStart: NodeJS.Timeout | undefined;
    let firstError: Error | undefined;

    function dialNext(): void {
      clearTimeout(headStart);
      const host = signal.aborted ? undefined : waiting.shift();
      if (host === undefined) return;
      const socket = connect({ host, port, signal, noDelay: true });
      racing.add(socket);
      if (waiting.length > 0) headStart = setTimeout(dialNext, HEAD_START_MS);
      socket.on("error", (error) => {
        if (!racing.delete(socket)) return;
        firstError ??= error;
        dialNext();
        if (racing.size === 0) reject(firstError);
      });
      socket.once("connect", () => {
        clearTimeout(headStart);
        for (const rival of racing) if (rival !== socket) rival.destroy();
        racing.clear();
        resolve(socket);
      });
    }

    dialNext();
  });
}

function failLookup(error: unknown): never {
  throw new SendFailure("dns", errorCode(error));
}
