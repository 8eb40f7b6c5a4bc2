import { once } from "node:events";
import { connect, createServer, type AddressInfo, type Socket } from "node:net";
import pg from "pg";

export interface DatabaseLink {
  url: string;
  /** Breaks every connection and refuses new ones. */
  cut(): Promise<void>;
  restore(): Promise<void>;
}

/** A relay to a test database, so that one test can lose it while the others keep their cluster. */
export async function startDatabaseLink(databaseUrl: string): Promise<DatabaseLink> {
  const { host, port, user = "", password, database } = new pg.Client(databaseUrl);
  const sockets = new Set<Socket>();
  const server = createServer((near) => {
    const far = host.startsWith("/") ? connect(`${host}/.s.PGSQL.${port}`) : connect(port, host);
    for (const [from, to] of [
      [near, far],
      [far, near],
    ] as const) {
      sockets.add(from);
      from.on("error", () => to.destroy()).on("close", () => sockets.delete(from));
      from.setNoDelay().pipe(to);
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const relayPort = (server.address() as AddressInfo).port;
  const credentials = `${encodeURIComponent(user)}:${encodeURIComponent(password ?? "")}`;
  return {
    url: `postgresql://${credentials}@127.0.0.1:${relayPort}/${database}`,
    async cut() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
    async restore() {
      await once(server.listen(relayPort, "127.0.0.1"), "listening");
    },
  };
}
