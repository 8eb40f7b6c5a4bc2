import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { policyLike, SECRET } from "@/e2e/support/sample-request";
import { useRawServer, useReceiver, useSender } from "@/e2e/support/sender-harness";

const OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

async function outcomeOf(body: string | Buffer, headers = {}, settings = {}) {
  const receiver = await useReceiver((_, response) => response.writeHead(200, headers).end(body));
  const outcome = await useSender().send(receiver.url, settings);
  expect(outcome.acknowledged).toBe(true);
  expect(receiver.requests).toHaveLength(1);
  return outcome;
}

test.each([
  ["standard", 204, null],
  ["standard", 299, null],
  ["standard", 302, "redirect"],
  ["standard", 404, "http_status"],
  ["standard", 500, "http_status"],
  ["cobrix-documents", 200, null],
  ["cobrix-documents", 202, "http_status"],
])("under %s, %i gives the error %s", async (policy, status, error) => {
  const receiver = await useReceiver(status);
  const outcome = await useSender().send(receiver.url, { policy: policyLike(policy) });
  expect(outcome).toMatchObject({ acknowledged: error === null, responseStatus: status, responseBody: null, error });
});

test.each([
  ["binary", Buffer.from([0x00, 0xa0, 0xa1]), {}, "\uFFFD\uFFFD\uFFFD"],
  ["Latin-1", Buffer.from("año", "latin1"), { "content-type": "text/plain; charset=ISO-8859-1" }, "año"],
  ["an unknown charset", Buffer.from("año", "latin1"), { "content-type": "text/plain; charset=x" }, "a\uFFFDo"],
  ["gzip", gzipSync("año"), { "content-encoding": "gzip" }, "año"],
  ["deflate", deflateSync("año"), { "content-encoding": "deflate" }, "año"],
  ["raw deflate", deflateRawSync("año"), { "content-encoding": "deflate" }, "año"],
  ["brotli", brotliCompressSync("año"), { "content-encoding": "br" }, "año"],
  ["falsely gzip", "plain", { "content-encoding": "gzip" }, "plain"],
  ["cut inside a character", `a${"🙂".repeat(2000)}`, {}, `a${"🙂".repeat(1023)}`],
])("a body that is %s gets a readable excerpt", async (_, body, headers, excerpt) => {
  expect((await outcomeOf(body, headers)).responseBody).toBe(excerpt);
});

test("a small body that expands enormously is decoded only as far as the excerpt", async () => {
  const huge = Buffer.alloc(32 * 1024 * 1024, "a");
  const brotli = brotliCompressSync(huge, { params: { [constants.BROTLI_PARAM_QUALITY]: 2 } });
  for (const [encoding, body] of [["gzip", gzipSync(huge)] as const, ["br", brotli] as const]) {
    expect((await outcomeOf(body, { "content-encoding": encoding })).responseBody).toBe("a".repeat(4096));
  }
});

test("echoed secrets and cookies are masked", async () => {
  const settings = { credentials: "user:p@ss", headers: { "X-Token": 'Bearer to"ken' } };
  const body = JSON.stringify([SECRET, "Basic dXNlcjpwQHNz", "p@ss", 'to"ken']);
  const outcome = await outcomeOf(body, { "X-Echo": 'Bearer to"ken', "Set-Cookie": "session=1" }, settings);
  expect(JSON.parse(outcome.responseBody!)).toEqual(Array(4).fill("[masked]"));
  expect(outcome.responseHeaders).toMatch(/^x-echo: \[masked\]\nset-cookie: \[masked\]\n/);
});

test("a secret that the excerpt cuts through is masked too", async () => {
  const padding = ".".repeat(4096 - 30);
  expect((await outcomeOf(padding + SECRET)).responseBody).toBe(`${padding}[masked]`);
});

test("large response headers are accepted and bounded", async () => {
  expect((await outcomeOf("", { "x-large": "a".repeat(30_000) })).responseHeaders).toHaveLength(4096);
});

test.each([
  ["100", "HTTP/1.1 100 Continue\r\n\r\n"],
  ["103 and 100", "HTTP/1.1 103 Early Hints\r\nLink: </a>\r\n\r\nHTTP/1.1 100 Continue\r\n\r\n"],
])("the interim response %s is skipped", async (_, interim) => {
  const server = await useRawServer((socket) => socket.write(interim + OK));
  expect(await useSender().send(server.url)).toMatchObject({
    acknowledged: true,
    responseStatus: 200,
    responseHeaders: "content-length: 2",
    responseBody: "ok",
  });
});

test("a success that offers an upgrade, as Apache's do, is a plain success", async () => {
  expect((await outcomeOf("ok", { upgrade: "h2,h2c", connection: "Upgrade, Keep-Alive" })).responseBody).toBe("ok");
});

test.each([
  ["not HTTP", "220 mail ready\r\n"],
  ["a status below 100", "HTTP/1.1 099 Odd\r\n\r\n"],
  ["NUL in a header", "HTTP/1.1 200 OK\r\nX-A: a\0b\r\n\r\n"],
  ["an upgrade", "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n"],
  ["a flood of interim responses", "HTTP/1.1 102 Processing\r\n\r\n".repeat(100)],
  ["oversized headers", `HTTP/1.1 200 OK\r\nX-A: ${"a".repeat(100_000)}\r\n\r\n`],
])("an answer that is %s fails", async (_, answer) => {
  const server = await useRawServer((socket) => socket.write(answer));
  expect(await useSender().send(server.url)).toMatchObject({ error: "connection", cause: "invalid_response" });
});

test.each([
  ["stops short", "Content-Length: 100\r\n\r\nhalf"],
  ["has a broken chunk", "Transfer-Encoding: chunked\r\n\r\n4\r\nhalf\r\nzz\r\n"],
  ["ends with the connection", "Connection: close\r\n\r\nhalf"],
  ["leaves 64 KiB unread as the socket closes", `Connection: close\r\n\r\nhalf${"a".repeat(128 * 1024)}`],
])("a success stands when its body %s", async (_, rest) => {
  const server = await useRawServer((socket) => socket.end(`HTTP/1.1 200 OK\r\n${rest}`));
  const { send } = useSender();
  for (let count = 1; count <= 3; count++) {
    const outcome = await send(server.url);
    expect(outcome.acknowledged).toBe(true);
    expect(outcome.responseBody).toMatch(/^half/);
    expect(server.sockets).toHaveLength(count);
  }
});
