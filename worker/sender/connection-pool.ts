import { Connection } from "./connection";
import type { Dial } from "./dialer";
import { SendFailure } from "./failure";
import { keyOf, type Peer } from "./peer";

/**
 * Keeps a stack of idle connections for each peer, where undici's own Pool scans every client on every request.
 * The last one used goes first, so that spare ones time out; a peer with none left is forgotten.
 */
export class ConnectionPool {
  private readonly all = new Set<Connection>();
  private readonly idle = new Map<string, Connection[]>();
  /** The same connections, the longest idle first. */
  private readonly spare = new Set<Connection>();

  /** At `most` connections, an idle one is closed to open another, so one peer's spare ones never keep another waiting. */
  constructor(
    private dial: Dial,
    private readonly most = Infinity,
  ) {}

  get size(): { connections: number; origins: number } {
    return { connections: this.all.size, origins: this.idle.size };
  }

  take(peer: Peer): Connection {
    const connection = this.idle.get(keyOf(peer))?.pop();
    if (connection === undefined) return this.open(peer);
    this.spare.delete(connection);
    return connection;
  }

  open(peer: Peer): Connection {
    for (const oldest of this.spare) {
      if (this.all.size < this.most) break;
      this.evictIfIdle(oldest);
    }
    const connection = new Connection(peer, this.dial, this.evictIfIdle);
    this.all.add(connection);
    return connection;
  }

  release(connection: Connection): void {
    const stack = this.idle.get(connection.key);
    if (stack) stack.push(connection);
    else this.idle.set(connection.key, [connection]);
    this.spare.add(connection);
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
    this.spare.clear();
    for (const connection of this.all) {
      connection.interrupt(failure);
      this.discard(connection);
    }
  }

  private readonly evictIfIdle = (connection: Connection): void => {
    if (!this.spare.delete(connection)) return;
    const stack = this.idle.get(connection.key);
    stack?.splice(stack.indexOf(connection), 1);
    this.discard(connection);
  };
}
