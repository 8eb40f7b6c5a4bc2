import { EventEmitter } from "node:events";
import { isIP } from "node:net";
import pg from "pg";
import { CANNOT_CONNECT, errorCode, READ_ONLY, STARTING_OR_STOPPING } from "./errors";
import { startSession, type Session } from "./session";
import { encryptionTries, requireChannelBinding, tlsOptions } from "./tls";
import type { DatabaseUrl, Server } from "./url";

export const CONNECT_TIMEOUT_MS = 5000;
/** Node then probes ten times, a second apart. The system's own delay is two hours. */
const KEEP_ALIVE_SECONDS = 3;
const NO_TLS = "The server does not support SSL connections";

export interface ClientOptions {
  url: DatabaseUrl;
  /** Shown in `pg_stat_activity`, unless the URL names another. */
  name: string;
  /** For each try at a server, unless the URL has a `connect_timeout`. */
  patienceMs?: number;
  /** Whether the host's `statement_timeout` and `transaction_timeout` stay in force. */
  obeysTimeLimits?: boolean;
}

/** A `connect_timeout` of 0 sets no limit of its own, and so leaves Chasqui's. */
export function connectTimeoutMs({ url, patienceMs = CONNECT_TIMEOUT_MS }: ClientOptions): number {
  return url.connect_timeout ? url.connect_timeout * 1000 : patienceMs;
}

function pgConfig({ url, name }: ClientOptions, server: Server | undefined, encrypted: boolean): pg.ClientConfig {
  const { certifiedName: host, ...place } = server ?? {};
  const named = host && { host, servername: isIP(host) ? undefined : host };
  return {
    ...place,
    user: url.user,
    password: url.password,
    database: url.dbname,
    options: url.options,
    application_name: url.application_name ?? url.fallback_application_name ?? name,
    keepAlive: url.keepalives === "1",
    keepAliveInitialDelayMillis: (url.keepalives_idle ?? KEEP_ALIVE_SECONDS) * 1000,
    ssl: encrypted && { ...tlsOptions(url), ...named },
    sslnegotiation: encrypted ? url.sslnegotiation : "postgres",
    enableChannelBinding: encrypted && url.channel_binding !== "disable",
  };
}

function assertWanted({ target_session_attrs: wanted }: DatabaseUrl, { readOnly, inRecovery }: Session): void {
  if ((wanted === "read-write" && readOnly) || (wanted === "primary" && inRecovery)) {
    throw Object.assign(new Error(`The server is read-only, and target_session_attrs=${wanted}`), { code: READ_ONLY });
  }
}

/** The first failure that says more than that TLS is off, with every other reason added to its message. */
function summarise(failures: Error[]): Error {
  const telling = failures.filter(({ message }) => message !== NO_TLS);
  const [error = new Error(NO_TLS)] = telling;
  error.message = [...new Set(telling.map((failure) => failure.message || errorCode(failure)))].join("; ") || NO_TLS;
  // A socket's errors and PostgreSQL's have codes that `outageOf` knows. Those of TLS and of pg itself do not.
  const known = error instanceof pg.DatabaseError || "syscall" in error || errorCode(error) === READ_ONLY;
  return known ? error : Object.assign(error, { code: CANNOT_CONNECT });
}

/**
 * Every connection that Chasqui makes. Where pg tries one server in one way, this goes through the URL's servers, with and
 * without TLS, as psql does. Then it applies the settings that Chasqui relies on.
 */
export class DatabaseClient extends pg.Client {
  /** Whether the server was found to refuse writes. */
  readOnly = false;
  private givenUp = false;

  constructor(private readonly options: ClientOptions) {
    super(pgConfig(options, options.url.servers[0], false));
    // A connection that breaks also fails its query, which is where that is reported. Unheard, this would end the process.
    this.on("error", () => undefined);
  }

  override connect(): Promise<this>;
  override connect(callback: (error: Error) => void): void;
  override connect(callback?: (error: Error) => void): Promise<this> | void {
    const connected = this.connectToAny().then(() => this);
    if (!callback) return connected;
    connected.then(() => (callback as () => void)(), callback);
  }

  /** Makes a `connect` or a query that is under way fail. */
  giveUp(): void {
    this.givenUp = true;
    this.connection.stream.destroy();
  }

  /** Closes without waiting for a goodbye that may never come. */
  hangUp(): Promise<void> {
    const ended = this.end();
    this.giveUp();
    return ended;
  }

  private async connectToAny(): Promise<void> {
    const { url } = this.options;
    const failures: Error[] = [];
    for (const server of url.servers) {
      let refusedLogin = false;
      for (const encrypted of encryptionTries(url, server)) {
        const failure = await this.tryServer(server, encrypted);
        if (!failure) return;
        failures.push(failure.error);
        refusedLogin = failure.error instanceof pg.DatabaseError && failure.error.code !== STARTING_OR_STOPPING;
        if (!failure.inLogin || this.givenUp) break;
      }
      if (refusedLogin || this.givenUp) break;
    }
    throw summarise(failures);
  }

  /** Null if it worked. `inLogin` says that the server was reached and the handshake failed, so another way may work. */
  private async tryServer(server: Server, encrypted: boolean): Promise<{ error: Error; inLogin: boolean } | null> {
    const { url, obeysTimeLimits = false } = this.options;
    try {
      this.startAfresh(pgConfig(this.options, server, encrypted));
    } catch (error) {
      return { error: error as Error, inLogin: true };
    }
    const { connection } = this;
    let inLogin = false;
    let broken: Error | undefined;
    connection.once("connect", () => (inLogin = true)).once("error", (error: Error) => (broken = error));
    if (url.channel_binding === "require") requireChannelBinding(this);

    // It covers the first query too: a pooler takes a connection while its database is away, and holds that for minutes.
    const timeoutMs = connectTimeoutMs(this.options);
    const deadline = setTimeout(() => {
      inLogin = false;
      connection.stream.destroy(new Error(`No answer in ${timeoutMs / 1000} s`));
    }, timeoutMs);
    try {
      await super.connect();
      inLogin = false;
      const session = await startSession(this, obeysTimeLimits);
      assertWanted(url, session);
      this.readOnly = session.readOnly;
      return null;
    } catch (error) {
      // Its last events must not reach the next try.
      connection.removeAllListeners().on("error", () => undefined);
      connection.stream.destroy();
      this.startAfresh(pgConfig(this.options, server, false));
      return { error: broken ?? (error as Error), inLogin };
    } finally {
      clearTimeout(deadline);
    }
  }

  /** A pg client connects only once, and a pool holds on to this one. So it takes a new client's state, all but listeners. */
  private startAfresh(config: pg.ClientConfig): void {
    const emitter = new EventEmitter();
    Object.assign(this, Object.fromEntries(Object.entries(new pg.Client(config)).filter(([key]) => !(key in emitter))));
  }
}
