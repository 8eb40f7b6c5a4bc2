import { once } from "node:events";
import { request, type ClientRequest, type IncomingMessage } from "node:http";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Answer } from "./api-client";
import { ADMIN_KEY } from "./installation";

export interface Upload {
  /** The test writes as much of the body as it likes, when it likes. */
  request: ClientRequest;
  answer: Promise<Answer>;
}

/** Sends a POST's headers with the admin key. Without `announcedBytes`, its body is chunked. */
export function startUpload(url: string, announcedBytes?: number): Upload {
  const length = announcedBytes === undefined ? {} : { "content-length": announcedBytes };
  const upload = request(url, { method: "POST", headers: { authorization: `Bearer ${ADMIN_KEY}`, ...length } });
  // The server hangs up on a refused body that does not end.
  upload.on("error", () => undefined).flushHeaders();
  onTestFinished(() => void upload.destroy());
  const answer = once(upload, "response").then(async (event) => {
    const [response] = event as [IncomingMessage];
    const body = await text(response);
    const headers = new Headers(response.headers as Record<string, string>);
    return { status: response.statusCode ?? 0, headers, text: body, body: JSON.parse(body) };
  });
  answer.catch(() => undefined);
  return { request: upload, answer };
}

/** Unlike `fetch`, it hears a refusal that comes early, and does not copy the body. */
export function upload(url: string, body: Buffer): Promise<Answer> {
  const started = startUpload(url, body.length);
  started.request.end(body);
  return started.answer;
}
