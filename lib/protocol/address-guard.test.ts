import fc from "fast-check";
import { expect, test } from "vitest";
import { createAddressGuard } from "./address-guard";

const guard = createAddressGuard({ allowNetworks: [], allowHttp: false });
const local = createAddressGuard({ allowNetworks: ["127.0.0.0/8", "fd00::/8"], allowHttp: false });
const words = (text: string) => text.trim().split(/\s+/);

test.each(
  words(`0.0.0.0 0.1.2.3 10.0.0.1 100.64.0.1 127.0.0.1 169.254.169.254 172.16.0.1 172.31.255.255 192.0.0.8 192.0.2.1
    192.88.99.1 192.168.1.1 198.18.0.1 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255
    :: ::1 ::7f00:1 ::8.8.8.8 ::ffff:10.0.0.1 ::ffff:0:7f00:1 64:ff9b::7f00:1 64:ff9b:1::808:808 100::1
    2001::1 2001:2::1 2001:10::1 2001:db8::1 2002:7f00:1:: 2002:808:808:: 3ffe::1 3fff::1 5f00::1 fc00::1 fd00::1
    fe80::1 fe80::1%eth0 fec0::1 ff02::1 not-an-address`),
)("%s is not public", (address) => expect(guard.checkAddress(address, "https:")).toBe("private_address"));

test.each(words("8.8.8.8 172.32.0.1 100.128.0.1 2606:4700::1111 2001:4860::1 ::ffff:8.8.8.8 64:ff9b::808:808"))(
  "%s is public, and needs https unless http is allowed",
  (address) => {
    expect(guard.checkAddress(address, "https:")).toBeNull();
    expect(local.checkAddress(address, "http:")).toBe("plain_http");
    expect(createAddressGuard({ allowNetworks: [], allowHttp: true }).checkAddress(address, "http:")).toBeNull();
  },
);

test.each(
  words("[::ffff:127.0.0.1] 2130706433 0177.0.0.1 0x7f.1 127.1 127.0.0.1. ①②⑦.0.0.1 localhost. LOCALHOST a.localhost"),
)("the host %s is loopback", (host) => {
  expect(guard.checkUrl(new URL(`https://${host}/`))).toBe("private_address");
  expect(local.checkUrl(new URL(`http://${host}/`))).toBeNull();
});

test("an allowed network opens only itself", () => {
  expect(local.checkAddress("fd00::1", "http:")).toBeNull();
  for (const address of ["10.0.0.1", "::1", "64:ff9b::7f00:1"]) {
    expect(local.checkAddress(address, "https:")).toBe("private_address");
  }
});

test("a name over plain http is refused at once only if no network could make it legal", () => {
  expect(guard.checkUrl(new URL("http://receiver.test/"))).toBe("plain_http");
  expect(local.checkUrl(new URL("http://receiver.test/"))).toBeNull();
  expect(guard.checkUrl(new URL("https://notlocalhost/"))).toBeNull();
});

test("every spelling of an IPv4 address gets the same answer", () => {
  fc.assert(
    fc.property(fc.ipV4(), (address) => {
      const octets = address.split(".").map(Number);
      const whole = Buffer.from(octets).readUInt32BE();
      const octal = octets.map((octet) => `0${octet.toString(8)}`).join(".");
      for (const host of [whole, `0x${whole.toString(16)}`, octal, `[::ffff:${address}]`, `[64:ff9b::${address}]`]) {
        expect(guard.checkUrl(new URL(`https://${host}/`))).toBe(guard.checkAddress(address, "https:"));
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});
