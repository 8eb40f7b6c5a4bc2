import { readFileSync } from "node:fs";
import { request, type RequestListener } from "node:http";
import { createServer } from "node:https";
import { listenOnFreePort } from "@/cli/listen-on";
import { createCertificate } from "@/e2e/support/certificates";

export interface TlsServer {
  origin: string;
  close(): void;
}

/** To a browser the two hosts are different sites. The certificate is self-signed, so set `ignoreHTTPSErrors`. */
export async function serveTls(host: "127.0.0.1" | "localhost", listener: RequestListener): Promise<TlsServer> {
  const server = createServer(await createCertificate(host === "localhost" ? { hostName: host } : {}), listener);
  const origin = `https://${host}:${await listenOnFreePort(server)}`;
  return { origin, close: () => server.close().closeAllConnections() };
}

/** Sends on what the manual's nginx does: the browser's `Host`, its address, and no word of HTTPS. */
export function reverseProxy(target: () => string): RequestListener {
  return (incoming, response) => {
    const headers = { ...incoming.headers, "x-forwarded-for": incoming.socket.remoteAddress };
    const outgoing = request(target() + incoming.url, { method: incoming.method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, answer.headers)),
    );
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  };
}

/** A site that embeds the portal with the manual's own snippet. */
export function customerArea(newLink: () => Promise<object>): RequestListener {
  const [, snippet] = /```html\n([^]*?)```/.exec(readFileSync("docs/portal.md", "utf8"))!;
  const page = `<!doctype html><html lang="en"><title>Customer area</title><link rel="icon" href="data:,">${snippet}`;
  return async ({ url }, response) => {
    if (url === "/portal-link") response.end(JSON.stringify(await newLink()));
    else response.setHeader("content-type", "text/html").end(page);
  };
}
