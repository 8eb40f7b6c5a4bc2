import { brotliCompressSync, constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { policyLike, SECRET } from "@/e2e/support/sample-request";
import { useRawServer, useReceiver, useSender } from "@/e2e/support/sender-harness";

const OK = "HTTP/1.1 200 OK\r\nContent-Length: 2\r\n\r\nok";

const declared = (charset: string) => ({ "content-type": `text/html; charset=${charset}` });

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
  ["windows-1252", Buffer.from([0x93, 0x80, 0x94]), declared("windows-1252"), "“€”"],
  ["windows-1252 that would pass for UTF-8", Buffer.from([0xc3, 0xa9]), declared('"Windows-1252"'), "Ã©"],
  ["UTF-16LE", Buffer.from("error", "utf16le"), declared("utf-16le"), "error"],
  ["UTF-16BE", Buffer.from("año", "utf16le").swap16(), declared("UTF-16BE"), "año"],
  ["UTF-16 as Java writes it", Buffer.from("\uFEFFaño", "utf16le").swap16(), declared("UTF-16"), "año"],
  ["Shift_JIS", Buffer.from([0x93, 0xfa, 0x96, 0x7b]), declared("Shift_JIS"), "日本"],
  ["of a malformed type", "año", { "content-type": "text; charset" }, "año"],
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

test.each([
  ["windows-1252", "latin1", "windows-1252"],
  ["UTF-16", "utf16le", "utf-16"],
  ["UTF-8 declared as windows-1252", "utf8", "windows-1252"],
] as const)("a secret is masked in a page of %s", async (_, encoding, charset) => {
  const page = Buffer.from("bad contraseña!", encoding);
  const outcome = await outcomeOf(page, declared(charset), { credentials: "user:contraseña" });
  expect(outcome.responseBody).toBe("bad [masked]!");
});

test("a secret is masked in UTF-16 that is not declared, and in ASCII that is declared as UTF-16", async () => {
  const settings = { credentials: "user:open-sesame!" };
  expect((await outcomeOf(Buffer.from("open-sesame!", "utf16le"), {}, settings)).responseBody).toBe("[masked]\uFFFD");
  const { responseBody } = await outcomeOf("open-sesame!", declared("utf-16le"), settings);
  expect(Buffer.from(responseBody!, "utf16le").toString()).toBe("[masked]");
});

test.each([
  ["Accept", "application/json"],
  ["Accept", "application/vnd.api+json"],
  ["X-Environment", "production"],
  ["X-Api-Version", "2024-06-20"],
  ["X-Debug", "true"],
  ["X-Auth-Required", "true"],
])("the words of the header %s: %s stay readable", async (name, value) => {
  const outcome = await outcomeOf(`got ${value}`, { "x-echo": value }, { headers: { [name]: value } });
  expect(outcome.responseBody).toBe(`got ${value}`);
  expect(outcome.responseHeaders).toContain(`x-echo: ${value}\n`);
});

test.each([
  ["X-Api-Key", "lemon", "lemon"],
  ["Authorization", "ApiKey lemon", "lemon"],
  ["X-Acme", "Bearer lemon", "lemon"],
  ["X-Acme", "hunter2", "hunter2"],
  ["X-Acme", "q8Zr4LmW0xT7", "q8Zr4LmW0xT7"],
  ["Cookie", "theme=dark; id=q8Zr4LmW0xT7", "q8Zr4LmW0xT7"],
])("the secret in the header %s: %s is masked", async (name, value, echo) => {
  expect((await outcomeOf(`got ${echo}`, {}, { headers: { [name]: value } })).responseBody).toBe("got [masked]");
});

test("the tokens of the URL are masked where a page or a Location repeats them", async () => {
  const receiver = await useReceiver(({ path }, response) => response.writeHead(301, { location: path }).end(path));
  const outcome = await useSender().send(`${receiver.url}/services/q8Zr4LmW0xT7Kd2Vb9Ns5Hy1?sig=lemon`);
  expect(outcome.responseBody).toBe("/services/[masked]?[masked]");
  expect(outcome.responseHeaders).toContain("location: /services/[masked]?[masked]\n");
});

test.each([
  [403, "cf-mitigated", "challenge", "firewall_cloudflare"],
  [503, "CF-Mitigated", "Challenge", "firewall_cloudflare"],
  [202, "x-amzn-waf-action", "challenge", "firewall_aws"],
  [405, "x-amzn-waf-action", "captcha", "firewall_aws"],
  [429, "x-vercel-mitigated", "challenge", "firewall_vercel"],
  [403, "server", "cloudflare", null],
])("a %i with %s: %s fails with the cause %s", async (status, name, value, cause) => {
  const receiver = await useReceiver((_, response) => response.writeHead(status, { [name]: value }).end());
  expect(await useSender().send(receiver.url)).toMatchObject({ error: "http_status", responseStatus: status, cause });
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
  ["a status of four digits", "HTTP/1.1 2000 OK\r\n\r\n"],
  ["not HTTP, with no end of line", "\x15\x03\x01"],
  ["an upgrade", "HTTP/1.1 101 Switching Protocols\r\nConnection: upgrade\r\nUpgrade: other\r\n\r\n"],
  ["a flood of interim responses", "HTTP/1.1 102 Processing\r\n\r\n".repeat(100)],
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
