import { expect, test } from "vitest";
import { ownFailureOf } from "./own-failure";

test.each([
  ["sockets", ["EMFILE", "ENFILE", "ENOBUFS", "ENOMEM", "out_of_ports", "proxy_EMFILE"]],
  ["proxy", ["proxy_ECONNREFUSED", "proxy_ENOTFOUND", "proxy_ETIMEDOUT", "proxy_CERT_HAS_EXPIRED", "proxy_407"]],
  ["preparation", ["unreadable_secrets", "cannot_sign", "preparation_failed"]],
  [null, ["proxy_403", "proxy_502", "proxy_503", "proxy_504", "proxy_timeout", "proxy_closed"]],
  [null, ["ECONNREFUSED", "ENETUNREACH", "EADDRNOTAVAIL", "midway_EMFILE", "midway_proxy_ECONNREFUSED", null]],
])("%s is the verdict on %j", (verdict, causes) => {
  expect(causes.map((cause) => ownFailureOf({ error: "connection", cause }))).toEqual(causes.map(() => verdict));
});
