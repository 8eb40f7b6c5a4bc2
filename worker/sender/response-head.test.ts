import { createServer } from "node:tls";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { createAuthority, createCertificate } from "@/e2e/support/certificates";
import { useRawServer, useSender } from "@/e2e/support/sender-harness";
import { listenOnFreePort } from "@/cli/listen-on";
import { INVALID_RESPONSE } from "./failure";
import { HeadReader } from "./response-head";

const REST = "Retry-After: 7\r\nContent-Length: 2\r\n\r\nok";

test.each([
  ["a control character in a cookie", `Set-Cookie: x=ab\x01cd\r\n${REST}`, "set-cookie: [masked]"],
  ["a NUL", `X-A: a\0b\r\n${REST}`, "x-a: a b"],
  ["a folded header", `X-A: a\r\n\tb: c\r\n${REST}`, "x-a: a b: c"],
  ["a folded cookie", `Set-Cookie: a=\r\n b\r\nc\r\n${REST}`, "set-cookie: [masked]"],
  ["a cookie after a bare CR", `X-A: a\rSet-Cookie: b\r\n${REST}`, "x-a: a Set-Cookie: [masked]"],
  ["bare line feeds", `X-A: a\n${REST.replaceAll("\r", "")}`, "x-a: a"],
  ["a space before the colon", `Set-Cookie : a\r\n${REST}`, "set-cookie: [masked]"],
  ["a space in a name", `X A: a\r\n${REST}`, "x a: a"],
  ["the length twice", `Content-Length: 2\r\n${REST}`, "content-length: 2"],
  [
    "a length beside chunks",
    `Transfer-Encoding: chunked\r\n${REST.replace("ok", "2\r\nok\r\n0\r\n\r\n")}`,
    "transfer-encoding: chunked",
  ],
])("with %s the status decides, the rest is read, and the socket is not reused", async (_, rest, logged) => {
  const statuses = [200, 503];
  const server = await useRawServer((socket) => socket.write(`HTTP/1.1 ${statuses.shift()} Odd\r\n${rest}`));
  const { send } = useSender();
  expect(await send(server.url)).toMatchObject({ acknowledged: true, responseBody: "ok" });
  const failure = await send(server.url);
  expect(failure).toMatchObject({ error: "http_status", responseStatus: 503, retryAfter: "7", responseBody: "ok" });
  expect(failure.responseHeaders?.split("\n").slice(0, 2)).toEqual([logged, "retry-after: 7"]);
  expect(server.sockets).toHaveLength(2);
});

test.each([
  ["two lengths", "\r\nContent-Length: 1\r\nContent-Length: 2\r\n\r\nok", "content-length: 1\ncontent-length: 2", "ok"],
  ["a length that is no number", "\r\nContent-Length: two\r\n\r\nok", "content-length: two", "ok"],
  ["oversized headers", `\r\nX-A: a\r\nX-B: ${"b".repeat(100_000)}\r\n\r\n`, "x-a: a", null],
  ["headers that are cut off", "\r\nX-A: a\r\nRetry-After: 36", "x-a: a", null],
  ["nothing after the status", "", "", null],
])("a success stands with %s", async (_, rest, responseHeaders, responseBody) => {
  const server = await useRawServer((socket) => socket.end(`HTTP/1.1 200 OK${rest}`));
  expect(await useSender().send(server.url)).toMatchObject({ acknowledged: true, responseHeaders, responseBody });
});

test("a reused socket's broken answer is not taken for the one before it", async () => {
  const answers = [`HTTP/1.1 200 OK\r\n${REST}`, "oops\r\n"];
  const server = await useRawServer((socket) => socket.write(answers.shift()!));
  const { send } = useSender();
  await send(server.url);
  expect(await send(server.url)).toMatchObject({ cause: "invalid_response", responseStatus: null });
  expect(server.sockets).toHaveLength(1);
});

test("over TLS, after an interim response, a byte at a time", async () => {
  const authority = await createAuthority();
  const answer = `HTTP/1.1 100 Continue\n\nHTTP/1.1 200 OK\r\nX-A: a\x01b\r\n${REST}`;
  const server = createServer(await createCertificate({ authority }), (socket) => {
    const writeFrom = (at: number) => at < answer.length && socket.write(answer.charAt(at), () => writeFrom(at + 1));
    socket.on("error", () => socket.destroy()).once("data", () => writeFrom(0));
  });
  const port = await listenOnFreePort(server);
  onTestFinished(() => void server.close());
  const outcome = await useSender({ extraCas: [authority.cert] }).send(`https://127.0.0.1:${port}`);
  expect(outcome).toMatchObject({ acknowledged: true, responseStatus: 200, responseBody: "ok" });
});

test("whatever follows a status line, and however it is split, the head is the same and safe to store", () => {
  const piece = fc.constantFrom(..."a:, \t\r\n\0\x7f\xa0", "\r\n", "content-length:", "1", "keep-alive:");
  function read(chunks: string[]) {
    const reader = new HeadReader();
    chunks.some((chunk) => reader.read(Buffer.from(chunk, "latin1")));
    return reader.final;
  }
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 40, size: "max" }), (pieces) => {
      const text = `HTTP/1.1 103 Hints\r\n\r\nHTTP/1.1 429 Wait\r\n${pieces.join("")}`;
      const head = read([text]);
      expect(head?.status).toBe(429);
      expect(head?.headers.join()).toMatch(/^[\t -~\xa0]*$/);
      expect(read([...text])).toEqual(head);
    }),
    { seed: 1, numRuns: 500 },
  );
  expect(() => read(["\r\n".repeat(40_000)])).toThrow(INVALID_RESPONSE);
});
