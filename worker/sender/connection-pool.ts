import { Connection } from "./connection";
import type { Dial } from "./dialer";
import { SendFailure } from "./failure";
import { keyOf, type Peer } from "./peer";

/** Bounds file descriptors when very many origins each get a request. */
const MAX_IDLE_CONNECTIONS = 10_000;

/**
 * Keeps a stack of idle connections for each peer, where undici's own Pool scans every client on every request.
 * The last one used goes first, so that spare ones time out; a peer with none left is forgotten.
 */
export class ConnectionPool {
  private readonly all = new Set<Connection>();
  private readonly idle = new Map<string, Connection[]>();
  private idleCount = 0;

  constructor(private dial: Dial) {}

  get size(): { connections: number; origins: number } {
    return { connections: this.all.size, origins: this.idle.size };
  }

  take(peer: Peer): Connection {
    const connection = this.idle.get(keyOf(peer))?.pop();
    if (connection === undefined) return this.open(peer);
    this.idleCount -= 1;
    return connection;
  }

  open(peer: Peer): Connection {
    const connection = new Connection(peer, this.dial, this.evictIfIdle);
    this.all.add(connection);
    return connection;
  }

  release(connection: Connection): void {
    if (this.idleCount >= MAX_IDLE_CONNECTIONS) return this.discard(connection);
    const stack = this.idle.get(connection.key);
    if (stack) stack.push(connection);
    else this.idle.set(connection.key, [connection]);
    this.idleCount += 1;
  }

  /** For a connection that was taken and is not to be used again. */
  discard(connection: Connection): void {
    connection.destroy();
    this.all.delete(connection);
    if (this.idle.get(connection.key)?.length === 0) this.idle.delete(connection.key);
  }

  close(): void {
    const failure = new SendFailure("connection", "sender_closed");
    this.dial = (): Promise<never> => Promise.reject(failure);
    this.idle.clear();
    this.idleCount = 0;
    for (const connection of this.all) {
      connection.interrupt(failure);
      this.discard(connection);
    }
  }

  private readonly evictIfIdle = (connection: Connection): void => {
    const stack = this.idle.get(connection.key) ?? [];
    const position = stack.indexOf(connection);
    if (position === -1) return;
    stack.splice(position, 1);
    this.idleCount -= 1;
    this.discard(connection);
  };
}
