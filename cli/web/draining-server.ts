import { createServer, type RequestListener, type Server, type ServerOptions, type ServerResponse } from "node:http";
import type { Socket } from "node:net";
import { RequestThatIgnoresUpgrades } from "./upgrades";

/** Longer than the 60 s for which common proxies keep an idle connection, so that they always close it first. */
const KEEP_ALIVE_MS = 95_000;

/** Longer than the longest `Prefer: wait`. */
const DRAIN_MS = 35_000;

export interface DrainingServer {
  server: Server;
  /** Stops listening, answers the requests under way, and closes every connection. */
  drain: () => Promise<void>;
}

export function createDrainingServer(listener: RequestListener): DrainingServer {
  // Each connection's latest response. One that has none was opened ahead of need, or upgraded to a WebSocket.
  const connections = new Map<Socket, ServerResponse | undefined>();
  const options: ServerOptions = { keepAliveTimeout: KEEP_ALIVE_MS, IncomingMessage: RequestThatIgnoresUpgrades };
  const server = createServer(options, (request, response) => {
    connections.set(request.socket, response);
    listener(request, response);
  });
  server.on("connection", (socket) => {
    connections.set(socket, undefined);
    socket.once("close", () => connections.delete(socket));
  });

  function closeWhenAnswered(): void {
    for (const [socket, response] of connections) {
      if (!response) socket.destroy();
      else if (!response.headersSent) response.setHeader("Connection", "close");
      else if (response.writableFinished) socket.destroySoon();
    }
  }

  async function drain(): Promise<void> {
    const closed = new Promise((resolve) => server.close(resolve));
    closeWhenAnswered();
    const sweep = setInterval(closeWhenAnswered, 50);
    const deadline = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
    await closed;
    clearInterval(sweep);
    clearTimeout(deadline);
  }

  return { server, drain };
}
