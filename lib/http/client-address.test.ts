import type { IncomingMessage } from "node:http";
import fc from "fast-check";
import { expect, test } from "vitest";
import { clientAddress } from "./client-address";

const PRIVATE = ["127.0.0.0/8", "::1/128", "10.0.0.0/8", "fc00::/7"];

function from(remoteAddress: string | undefined, forwardedFor?: string, trusted = PRIVATE) {
  const request = { socket: { remoteAddress }, connection: {}, headers: { "x-forwarded-for": forwardedFor } };
  return clientAddress(request as unknown as IncomingMessage, trusted);
}

test.each([
  ["no proxy", "203.0.113.7", undefined, "203.0.113.7"],
  ["a header from a stranger", "203.0.113.7", "198.51.100.1", "203.0.113.7"],
  ["one proxy", "127.0.0.1", "203.0.113.7", "203.0.113.7"],
  ["two proxies, and the client's own word", "::1", "198.51.100.1, 203.0.113.7, 10.0.0.2", "203.0.113.7"],
  ["a client on the private network", "10.0.0.2", "10.9.9.9", "10.9.9.9"],
  ["mapped addresses", "::ffff:10.0.0.2", "::ffff:203.0.113.7", "203.0.113.7"],
  ["ports", "10.0.0.2", "203.0.113.7:50123, 10.0.0.3:443", "203.0.113.7"],
  ["IPv6", "10.0.0.2", "2001:DB8:1:2:3:4:5:6", "2001:db8:1:2::/64"],
  ["IPv6 with a port", "10.0.0.2", "[2001:db8:1:2::9]:50123", "2001:db8:1:2::/64"],
  ["a proxy that hides the client", "127.0.0.1", "198.51.100.1, unknown, 10.0.0.3", "10.0.0.3"],
  ["a number", "127.0.0.1", "12345", "127.0.0.1"],
  ["a closed socket", undefined, "198.51.100.1", ""],
])("%s", (_name, peer, forwardedFor, client) => {
  expect(from(peer, forwardedFor)).toBe(client);
});

test("only the listed proxies are believed", () => {
  expect(from("127.0.0.1", "203.0.113.7", [])).toBe("127.0.0.1");
  expect(from("10.0.0.2", "198.51.100.1, 10.9.9.9", ["10.0.0.2/32"])).toBe("10.9.9.9");
  expect(from("203.0.113.7", "198.51.100.1", ["0.0.0.0/0"])).toBe("198.51.100.1");
});

test("nothing that a client writes changes its address, and nothing that a proxy writes throws", () => {
  const hop = fc.oneof(
    fc.ipV4Extended(),
    fc.ipV6(),
    fc.string(),
    fc.stringMatching(/^\[?[\d:.a-f%-]{0,20}\]?(:\d+)?$/),
  );
  fc.assert(
    fc.property(fc.array(hop), (hops) => {
      expect(from("10.0.0.2", [...hops, "203.0.113.7"].join(","))).toBe("203.0.113.7");
      expect(from("10.0.0.2", hops.join(","))).toMatch(/^[\d.]+$|::\/64$/);
    }),
    { seed: 1, numRuns: 500 },
  );
});
