import { once } from "node:events";
import { createServer, type RequestListener, type ServerResponse } from "node:http";
import { createServer as createTlsServer } from "node:https";
import { listenOnFreePort } from "@/cli/listen-on";
import { createCertificate, type Certificate } from "../support/certificates";
import type { Journal } from "./journal";
import { isSlow, SLOW_MS } from "./layout";
import type { Ailment } from "./schedule";

/** A receiver's own record of one request. */
export interface Receipt {
  event_id: string;
  path: string;
  body: string;
  at: number;
  /** `acknowledged`: it answered 200, whatever it then did with the response's body. */
  outcome: "acknowledged" | "failed" | "reset";
}

export interface AilingReceiver {
  url: string;
  /** Null makes it well again. */
  suffer(ailment: Ailment | null): void;
  close(): Promise<void>;
}

const DRIP_MS = 100;
const FLOOD_CHUNK = Buffer.alloc(64 * 1024, "x");

function drip(response: ServerResponse, writeByte: () => void): void {
  const timer = setInterval(writeByte, DRIP_MS);
  response.on("close", () => clearInterval(timer));
}

function flood(response: ServerResponse): void {
  response.write(FLOOD_CHUNK, (error) => error || setImmediate(flood, response));
}

/** Dripping and flooding take turns between a form that fails the attempt and one that comes after a 200. */
const ANSWERS: Record<Ailment, (response: ServerResponse, succeeds: boolean) => Receipt["outcome"]> = {
  hang: () => "failed",
  reset(response) {
    response.socket?.resetAndDestroy();
    return "reset";
  },
  drip(response, succeeds) {
    if (succeeds) response.flushHeaders();
    // An interim response, since a final status line would decide the attempt.
    else response.socket?.write("HTTP/1.1 103 Early Hints\r\nX-Endless: ");
    drip(response, () => (succeeds ? response : response.socket)?.write("x"));
    return succeeds ? "acknowledged" : "failed";
  },
  flood(response, succeeds) {
    flood(response.writeHead(succeeds ? 200 : 500));
    return succeeds ? "acknowledged" : "failed";
  },
  // The connection is older than the bad certificate. The next one meets it.
  "bad TLS"(response) {
    response.writeHead(200, { connection: "close" }).end();
    return "acknowledged";
  },
};

function answerWell(response: ServerResponse, path: string): Receipt["outcome"] {
  if (isSlow(path)) setTimeout(() => response.end(), SLOW_MS);
  else response.end();
  return "acknowledged";
}

/** With an authority, it speaks HTTPS. */
export async function startAilingReceiver(
  receipts: Journal<Receipt>,
  authority?: Certificate,
): Promise<AilingReceiver> {
  let ailment: Ailment | null = null;
  let turn = 0;
  const receive: RequestListener = (request, response) => {
    let body = "";
    request.setEncoding("utf8").on("data", (text: string) => (body += text));
    request.on("end", () => {
      const path = request.url!;
      const outcome = ailment ? ANSWERS[ailment](response, turn++ % 2 === 1) : answerWell(response, path);
      receipts.add({ event_id: String(request.headers["webhook-id"]), path, body, at: Date.now(), outcome });
    });
  };

  const [valid, expired] = await Promise.all(
    [1, -1].map((days) => createCertificate({ authority, expiresInDays: days })),
  );
  const options = { keepAliveTimeout: 60_000 };
  const secure = authority && createTlsServer({ ...options, ...valid }, receive);
  const server = secure ?? createServer(options, receive);
  const port = await listenOnFreePort(server);
  return {
    url: `${secure ? "https" : "http"}://127.0.0.1:${port}`,
    suffer(next) {
      ailment = next;
      secure?.setSecureContext(next === "bad TLS" ? expired! : valid!);
    },
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
