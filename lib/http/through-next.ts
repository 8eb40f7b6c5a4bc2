import { randomUUID } from "node:crypto";
import { IncomingMessage, type ServerResponse } from "node:http";
import { finished } from "node:stream/promises";
import { ReadableStream } from "node:stream/web";
import { Problem } from "@/lib/contracts/common/problems";
import type { Log } from "@/lib/platform/log";
import type { Ticket } from "./admission";
import { admittedCalls, CALL_ID_HEADER } from "./handler";
import { atClientsPace, cutShort, isLong, type Outgoing } from "./respond";
import type { Operation, Route } from "./route";

export type Serve = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

/**
 * A pipelined request waits here for those before it, and may lose its room as a slow upload does. Next remembers each
 * response until it closes, and one whose connection ends before its turn never does.
 */
export async function waitForTurn(response: ServerResponse, ticket: Ticket): Promise<void> {
  if (response.socket) return;
  await new Promise((resolve, reject) => {
    ticket.startUpload(reject);
    response.once("socket", resolve).req.once("close", () => reject(new Problem("unreadable_request")));
  });
  ticket.endUpload();
}

/**
 * Next is shown only the method and the route's path. Given the request itself, it would redirect or refuse some ids, obey
 * headers of its own, rewrite the forwarding ones and compress answers that hold secrets.
 */
function summaryOf({ socket, method }: IncomingMessage, { path }: Route, id: string): IncomingMessage {
  return Object.assign(new IncomingMessage(socket), { method, url: path, headers: { [CALL_ID_HEADER]: id } });
}

/** Next and its compression say that every answer varies with headers that they were not shown. */
function omitVary(response: ServerResponse): void {
  response.writeHead = new Proxy(response.writeHead.bind(response), {
    apply(writeHead, _, args): unknown {
      response.removeHeader("vary");
      return Reflect.apply(writeHead, response, args);
    },
  });
}

async function* bytesOf(texts: AsyncIterable<string>, response: ServerResponse): AsyncIterable<Buffer> {
  try {
    for await (const text of texts) yield Buffer.from(text);
  } catch (error) {
    // The front logs why. Thrown on to Next, it would be logged twice.
    response.destroy(error as Error);
  }
}

function toResponse({ status, headers, body }: Outgoing, response: ServerResponse): Response {
  // Next drops the length of a `Response`, and the front counts the status before Next has copied it.
  if (headers["content-length"] !== undefined) response.setHeader("content-length", headers["content-length"]);
  response.statusCode = status;
  const content = typeof body === "string" ? body || null : (ReadableStream.from(bytesOf(body, response)) as BodyInit);
  const pairs = Object.entries(headers).flatMap(([name, value]) => [value].flat().map((one) => [name, `${one}`]));
  return new Response(content, { status, headers: pairs as [string, string][] });
}

/** Resolves when the answer is on its way, or for a long one when the client has taken it. */
export function serveThroughNext(
  next: Serve,
  response: ServerResponse,
  route: Route,
  log: Log,
  answer: (operation: Operation) => Promise<Outgoing>,
): Promise<void> {
  const id = randomUUID();
  omitVary(response);
  return new Promise<void>((resolve, reject) => {
    admittedCalls.set(id, async (operation) => {
      const outgoing = await answer(operation);
      if (!isLong(outgoing.body)) resolve();
      else resolve(atClientsPace(response, finished(response)).catch((error) => cutShort(response, error, log)));
      return toResponse(outgoing, response);
    });
    next(summaryOf(response.req, route, id), response).then(resolve, reject);
  }).finally(() => admittedCalls.delete(id));
}
