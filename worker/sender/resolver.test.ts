import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import packet from "dns-packet";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { useRawServer, useSender } from "@/e2e/support/sender-harness";
import { createAddressGuard } from "@/lib/protocol/address-guard";
import { createResolver } from "./resolver";

const NXDOMAIN = 3;

/** A resolver whose only name server is the test's. `zone` maps "name type" to an address, or to null for silence. */
async function useResolver(
  zone: Record<string, string | null>,
  { hosts = "", resolvConf = "", ttl = 60, slowType = "" } = {},
) {
  const asked: string[] = [];
  const replies: Promise<void>[] = [];
  const server = createSocket("udp4", (message, peer) => {
    const { id, questions = [] } = packet.decode(message);
    const { name, type } = questions[0]!;
    if (type === "A") asked.push(name);
    const data = zone[`${name} ${type}`];
    if (data === null || name.startsWith("hang")) return;
    const exists = Object.keys(zone).some((key) => key.startsWith(`${name} `));
    const answers = data ? [{ name, type: type as "A", ttl, data }] : [];
    const flags = packet.RECURSION_AVAILABLE | (exists ? 0 : NXDOMAIN);
    const reply = packet.encode({ type: "response", id, flags, questions, answers });
    if (type === slowType) replies.push(delay(120).then(() => server.send(reply, peer.port, peer.address)));
    else server.send(reply, peer.port, peer.address);
  });
  await once(server.bind(0, "127.0.0.1"), "listening");
  const folder = await mkdtemp(join(tmpdir(), "chasqui-resolver-"));
  const files = { hostsFile: join(folder, "hosts"), resolvConfFile: join(folder, "resolv.conf") };
  await writeFile(files.hostsFile, hosts);
  await writeFile(files.resolvConfFile, resolvConf);
  const servers = [`127.0.0.1:${server.address().port}`];
  const resolver = createResolver({ ...files, servers });
  onTestFinished(async () => {
    resolver.close();
    await Promise.all(replies);
    server.close();
    await rm(folder, { recursive: true });
  });
  const resolve = async (name: string) => (await resolver.resolve(name)).known;
  return { resolver, resolve, asked, servers };
}

function skipHalfAMinute() {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 31_000);
  onTestFinished(() => clock.mockRestore());
}

test("hanging lookups delay no other name", async () => {
  const { resolve, asked } = await useResolver({ "ok.test A": "192.0.2.1" }, { hosts: "192.0.2.2 listed" });
  let settled = 0;
  for (let n = 0; n < 20; n++) resolve(`hang${n}.test`).catch(() => (settled += 1));
  await expect.poll(() => new Set(asked).size).toBe(20);
  expect(await resolve("ok.test")).toEqual(["192.0.2.1"]);
  expect(await resolve("listed")).toEqual(["192.0.2.2"]);
  expect(settled).toBe(0);
});

test("the hosts file and localhost names need no name server", async () => {
  const hosts = "# 192.0.2.9 app.test\r\n192.0.2.1\tother App.test # note\r\n2001:db8::1 app.test\n";
  const { resolve, asked } = await useResolver({ "app.test A": "192.0.2.7" }, { hosts });
  expect(await resolve("app.test.")).toEqual(["192.0.2.1", "2001:db8::1"]);
  expect(await resolve("app.localhost")).toEqual(["127.0.0.1", "::1"]);
  expect(asked).toEqual([]);
});

test.each([
  ["api.shop", 5, ["api.shop.own.svc.test", "api.shop.svc.test"]],
  ["api.shop", 1, ["api.shop", "api.shop.own.svc.test", "api.shop.svc.test"]],
  ["api.shop.svc.test.", 5, ["api.shop.svc.test"]],
])("%s with ndots:%i is searched in order", async (name, ndots, order) => {
  const resolvConf = `search own.svc.test svc.test\noptions edns0 ndots:${ndots}\n`;
  const { resolve, asked } = await useResolver({ "api.shop.svc.test A": "192.0.2.1" }, { resolvConf });
  expect(await resolve(name)).toEqual(["192.0.2.1"]);
  expect(asked).toEqual(order);
});

test("either family is enough", async () => {
  const { resolve } = await useResolver({
    "six.test AAAA": "2001:db8::1",
    "four.test A": "192.0.2.1",
    "four.test AAAA": null,
    "mute.test A": null,
    "mute.test AAAA": "2001:db8::2",
  });
  expect(await resolve("six.test")).toEqual(["2001:db8::1"]);
  expect(await resolve("mute.test")).toEqual(["2001:db8::2"]);
  expect(await resolve("four.test")).toEqual(["192.0.2.1"]);
});

// An IPv4 address in IPv6's form stands for the other family, since not every machine has ::1.
describe.runIf(process.platform === "linux")("when one family's answer is late", () => {
  async function sendTo(host: string, slowType: string, allowNetworks = ["127.0.0.0/30"]) {
    const server = await useRawServer((socket) => socket.end("HTTP/1.1 204 No Content\r\n\r\n"), { host });
    const { resolver } = await useResolver(
      { "both.test A": "127.0.0.1", "both.test AAAA": "::ffff:7f00:2" },
      { slowType },
    );
    const { send } = useSender({ resolver, guard: createAddressGuard({ allowNetworks, allowHttp: false }) });
    return { outcome: await send(`http://both.test:${server.port}/`), server };
  }

  test.each([
    ["AAAA", "127.0.0.2"],
    ["A", "127.0.0.1"],
  ])("the late %s address is tried when the other refuses, or is forbidden", async (slowType, host) => {
    expect((await sendTo(host, slowType)).outcome.acknowledged).toBe(true);
    expect((await sendTo(host, slowType, [`${host}/32`])).outcome.acknowledged).toBe(true);
  });

  test("the guard checks it too", async () => {
    const { outcome, server } = await sendTo("127.0.0.2", "AAAA", ["127.0.0.1/32"]);
    expect([outcome.cause, server.sockets]).toEqual(["ECONNREFUSED", []]);
  });
});

test("simultaneous lookups share a query, and an answer lasts for its TTL", async () => {
  const zone = { "ok.test A": "192.0.2.1" };
  const { resolve, asked } = await useResolver(zone, { ttl: 1 });
  await Promise.all(Array.from({ length: 50 }, () => resolve("ok.test")));
  expect(asked).toEqual(["ok.test"]);
  zone["ok.test A"] = "192.0.2.2";
  await expect.poll(() => resolve("ok.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("an answer lasts half a minute at most, whatever its TTL", async () => {
  const zone = { "ok.test A": "192.0.2.1" };
  const { resolve } = await useResolver(zone, { ttl: 3600 });
  await resolve("ok.test");
  zone["ok.test A"] = "192.0.2.2";
  skipHalfAMinute();
  await expect.poll(() => resolve("ok.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("a change of name servers is followed within half a minute", async () => {
  const { resolve, servers } = await useResolver({ "ok.test A": "192.0.2.1" });
  await resolve("ok.test");
  servers.splice(0, 1, ...(await useResolver({ "new.test A": "192.0.2.2" })).servers);
  skipHalfAMinute();
  await expect.poll(() => resolve("new.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("a name that does not exist fails with its code, and is asked for again", async () => {
  const zone: Record<string, string> = {};
  const { resolve } = await useResolver(zone);
  await expect(resolve("new.test")).rejects.toMatchObject({ code: "ENOTFOUND" });
  zone["new.test A"] = "192.0.2.1";
  expect(await resolve("new.test")).toEqual(["192.0.2.1"]);
});
