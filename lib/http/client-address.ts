import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import proxyaddr from "proxy-addr";

type Address = ipaddr.IPv4 | ipaddr.IPv6;

/** Some proxies, such as Azure's, add the client's port. An IPv4-mapped address is read as IPv4. A closed socket has none. */
function parseHop(hop = ""): Address | undefined {
  const text = hop.replace(/^\[(.*)\](?::\d+)?$|^([^:]*):\d+$/, "$1$2");
  return isIP(text) && ipaddr.isValid(text) ? ipaddr.process(text) : undefined;
}

/**
 * Who a request is from, for limits: the nearest hop that is no trusted proxy. Whatever stands to the left of it in
 * `X-Forwarded-For` is the client's own word. Where a proxy wrote something other than an address, it is that proxy.
 */
export function clientAddress(request: IncomingMessage, trustedProxies: string[]): string {
  const trusted = trustedProxies.map((network) => ipaddr.parseCIDR(network));
  const hops = proxyaddr.all(request, (hop) => {
    const address = parseHop(hop);
    return address !== undefined && ipaddr.subnetMatch(address, { trusted }, "other") === "trusted";
  });
  const client = hops.map((hop) => parseHop(hop)).findLast(Boolean);
  // One subscriber has a whole /64, and may use any address in it.
  if (client instanceof ipaddr.IPv6)
    return `${new ipaddr.IPv6([...client.parts.slice(0, 4), 0, 0, 0, 0]).toString()}/64`;
  return client?.toString() ?? "";
}
