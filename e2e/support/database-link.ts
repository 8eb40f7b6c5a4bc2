import { once } from "node:events";
import { connect, createServer, type Socket } from "node:net";
import pg from "pg";
import { listenOnFreePort } from "@/cli/listen-on";

export interface DatabaseLink {
  url: string;
  /** Breaks every connection and refuses new ones. */
  cut(): Promise<void>;
  /** Passes nothing on and closes nothing, like a frozen server. What was sent meanwhile arrives after `restore`. */
  freeze(): void;
  /** Like `freeze`, but only connections made after `restore` work again, as when another host takes over. */
  blackHole(): void;
  restore(): Promise<void>;
}

/** A relay to a test database, so that one test can lose it while the others keep their cluster. */
export async function startDatabaseLink(databaseUrl: string): Promise<DatabaseLink> {
  const { host, port, user = "", password, database } = new pg.Client(databaseUrl);
  /** Each socket, with the one that it feeds. */
  const partners = new Map<Socket, Socket>();
  const lost = new WeakSet<Socket>();
  const flowing = new WeakSet<Socket>();
  let state: "open" | "frozen" | "black hole" = "open";

  function applyState(from: Socket, to: Socket): void {
    if (state === "black hole") lost.add(from);
    if (state !== "open") {
      flowing.delete(from);
      from.unpipe(to).pause();
    } else if (!lost.has(from) && !flowing.has(from)) {
      flowing.add(from);
      if (to.destroyed) from.destroy();
      else from.pipe(to);
    }
  }

  function enter(next: typeof state): void {
    state = next;
    for (const [from, to] of partners) applyState(from, to);
  }

  // Half-open, so that not even a goodbye is answered while the link is silent.
  const server = createServer({ allowHalfOpen: true }, (near) => {
    const far = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      partners.set(from, to);
      from.on("error", () => flowing.has(from) && to.destroy()).on("close", () => partners.delete(from));
      applyState(from.setNoDelay(), to);
    }
  });
  const relayPort = await listenOnFreePort(server);
  const credentials = `${encodeURIComponent(user)}:${encodeURIComponent(password ?? "")}`;
  return {
    url: `postgresql://${credentials}@127.0.0.1:${relayPort}/${database}`,
    async cut() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of partners.keys()) socket.destroy();
      await closed;
    },
    freeze: () => enter("frozen"),
    blackHole: () => enter("black hole"),
    async restore() {
      enter("open");
      if (!server.listening) await once(server.listen(relayPort, "127.0.0.1"), "listening");
    },
  };
}
