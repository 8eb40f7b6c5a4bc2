import { EventEmitter, once } from "node:events";
import { createServer, type IncomingHttpHeaders, type IncomingMessage, type ServerResponse } from "node:http";
import { createServer as createTlsServer, type ServerOptions } from "node:https";
import type { Socket } from "node:net";
import { listenOnFreePort } from "@/cli/listen-on";

export interface ReceivedRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  rawHeaders: string[];
  body: Buffer;
  /** Epoch milliseconds. */
  receivedAt: number;
}

/** A status to answer with, or a function that answers (or never does). */
export type Respond = number | ((request: ReceivedRequest, response: ServerResponse) => void);

export interface Receiver {
  /** The origin, with no slash at the end. */
  url: string;
  requests: ReceivedRequest[];
  respondWith(respond: Respond): void;
  /** Resolves with all requests so far, once there are at least `count`. */
  waitForRequests(count: number): Promise<ReceivedRequest[]>;
  /** Connections accepted since the start. */
  connections(): number;
  openConnections(): number;
  close(): Promise<void>;
}

const WAIT_LIMIT_MS = 60_000;

/** Starts a webhook receiver on a free loopback port; with `tls`, it speaks HTTPS. */
export async function startReceiver(respond: Respond = 200, tls?: ServerOptions): Promise<Receiver> {
  const requests: ReceivedRequest[] = [];
  const arrivals = new EventEmitter().setMaxListeners(0);
  const sockets = new Set<Socket>();
  let accepted = 0;

  function receive(incoming: IncomingMessage, response: ServerResponse): void {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk: Buffer) => chunks.push(chunk));
    incoming.on("end", () => {
      const { method = "", url: path = "", headers, rawHeaders } = incoming;
      const request = { method, path, headers, rawHeaders, body: Buffer.concat(chunks), receivedAt: Date.now() };
      requests.push(request);
      if (typeof respond === "number") response.writeHead(respond).end();
      else respond(request, response);
      arrivals.emit("request");
    });
  }

  const server = tls ? createTlsServer(tls, receive) : createServer(receive);
  server.on("connection", (socket: Socket) => {
    accepted += 1;
    sockets.add(socket);
    socket.on("close", () => sockets.delete(socket));
  });
  const port = await listenOnFreePort(server);

  return {
    url: `${tls ? "https" : "http"}://127.0.0.1:${port}`,
    requests,
    respondWith(next) {
      respond = next;
    },
    async waitForRequests(count) {
      const signal = AbortSignal.timeout(WAIT_LIMIT_MS);
      while (requests.length < count) {
        await once(arrivals, "request", { signal }).catch(() => {
          throw new Error(`The receiver got ${requests.length} of ${count} requests`);
        });
      }
      return [...requests];
    },
    connections: () => accepted,
    openConnections: () => sockets.size,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
