import { once } from "node:events";
import { request, type IncomingMessage } from "node:http";
import { isIPv6, type Socket } from "node:net";
import { unescape } from "node:querystring";
import { errorCode, SendFailure } from "./failure";

/** Tenants read an attempt's cause, so it holds a code or a status and nothing else of the proxy's. */
export function proxyFailure(code: string | number): SendFailure {
  return new SendFailure("connection", `proxy_${code}`);
}

export function blameProxy(error: unknown): never {
  throw proxyFailure(errorCode(error));
}

/** Turns a connection to the proxy into one to an address. Given a name, the proxy might resolve it elsewhere. */
export async function openTunnel(socket: Socket, proxy: URL, address: string, port: number): Promise<Socket> {
  const authority = `${isIPv6(address) ? `[${address}]` : address}:${port}`;
  const asking = request({
    createConnection: () => socket,
    method: "CONNECT",
    path: authority,
    headers: { host: authority, connection: "keep-alive", ...authorization(proxy) },
  });
  const answer = await once(asking.end(), "connect").catch((error: unknown) => {
    // An answer that is not HTTP is the proxy's fault. Hanging up is also how some report a host that is down.
    throw proxyFailure(errorCode(error).startsWith("HPE_") ? errorCode(error) : "closed");
  });
  const [{ statusCode = 0 }, , head] = answer as [IncomingMessage, Socket, Buffer];
  if (statusCode < 200 || statusCode >= 300) {
    socket.destroy();
    throw proxyFailure(statusCode);
  }
  socket.unshift(head);
  return socket;
}

function authorization({ username, password }: URL): Record<string, string> {
  if (username === "" && password === "") return {};
  return { "proxy-authorization": `Basic ${Buffer.from(unescape(`${username}:${password}`)).toString("base64")}` };
}
