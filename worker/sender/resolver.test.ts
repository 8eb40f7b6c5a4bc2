import { createSocket } from "node:dgram";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import packet from "dns-packet";
import { expect, onTestFinished, test, vi } from "vitest";
import { createResolver } from "./resolver";

const NXDOMAIN = 3;

/** A resolver whose only name server is the test's. `zone` maps "name type" to an address, or to null for silence. */
async function useResolver(zone: Record<string, string | null>, { hosts = "", resolvConf = "", ttl = 60 } = {}) {
  const asked: string[] = [];
  const server = createSocket("udp4", (message, peer) => {
    const { id, questions = [] } = packet.decode(message);
    const { name, type } = questions[0]!;
    if (type === "A") asked.push(name);
    const data = zone[`${name} ${type}`];
    if (data === null || name.startsWith("hang")) return;
    const exists = Object.keys(zone).some((key) => key.startsWith(`${name} `));
    const answers = data ? [{ name, type: type as "A", ttl, data }] : [];
    const flags = packet.RECURSION_AVAILABLE | (exists ? 0 : NXDOMAIN);
    server.send(packet.encode({ type: "response", id, flags, questions, answers }), peer.port, peer.address);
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
    server.close();
    await rm(folder, { recursive: true });
  });
  return { resolver, asked, servers };
}

function skipHalfAMinute() {
  const now = performance.now.bind(performance);
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now() + 31_000);
  onTestFinished(() => clock.mockRestore());
}

test("hanging lookups delay no other name", async () => {
  const { resolver, asked } = await useResolver({ "ok.test A": "192.0.2.1" }, { hosts: "192.0.2.2 listed" });
  let settled = 0;
  for (let n = 0; n < 20; n++) resolver.resolve(`hang${n}.test`).catch(() => (settled += 1));
  await expect.poll(() => new Set(asked).size).toBe(20);
  expect(await resolver.resolve("ok.test")).toEqual(["192.0.2.1"]);
  expect(await resolver.resolve("listed")).toEqual(["192.0.2.2"]);
  expect(settled).toBe(0);
});

test("the hosts file and localhost names need no name server", async () => {
  const hosts = "# 192.0.2.9 app.test\r\n192.0.2.1\tother App.test # note\r\n2001:db8::1 app.test\n";
  const { resolver, asked } = await useResolver({ "app.test A": "192.0.2.7" }, { hosts });
  expect(await resolver.resolve("app.test.")).toEqual(["192.0.2.1", "2001:db8::1"]);
  expect(await resolver.resolve("app.localhost")).toEqual(["127.0.0.1", "::1"]);
  expect(asked).toEqual([]);
});

test.each([
  ["api.shop", 5, ["api.shop.own.svc.test", "api.shop.svc.test"]],
  ["api.shop", 1, ["api.shop", "api.shop.own.svc.test", "api.shop.svc.test"]],
  ["api.shop.svc.test.", 5, ["api.shop.svc.test"]],
])("%s with ndots:%i is searched in order", async (name, ndots, order) => {
  const resolvConf = `search own.svc.test svc.test\noptions edns0 ndots:${ndots}\n`;
  const { resolver, asked } = await useResolver({ "api.shop.svc.test A": "192.0.2.1" }, { resolvConf });
  expect(await resolver.resolve(name)).toEqual(["192.0.2.1"]);
  expect(asked).toEqual(order);
});

test("either family is enough", async () => {
  const { resolver } = await useResolver({
    "six.test AAAA": "2001:db8::1",
    "four.test A": "192.0.2.1",
    "four.test AAAA": null,
  });
  expect(await resolver.resolve("six.test")).toEqual(["2001:db8::1"]);
  expect(await resolver.resolve("four.test")).toEqual(["192.0.2.1"]);
});

test("simultaneous lookups share a query, and an answer lasts for its TTL", async () => {
  const zone = { "ok.test A": "192.0.2.1" };
  const { resolver, asked } = await useResolver(zone, { ttl: 1 });
  await Promise.all(Array.from({ length: 50 }, () => resolver.resolve("ok.test")));
  expect(asked).toEqual(["ok.test"]);
  zone["ok.test A"] = "192.0.2.2";
  await expect.poll(() => resolver.resolve("ok.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("an answer lasts half a minute at most, whatever its TTL", async () => {
  const zone = { "ok.test A": "192.0.2.1" };
  const { resolver } = await useResolver(zone, { ttl: 3600 });
  await resolver.resolve("ok.test");
  zone["ok.test A"] = "192.0.2.2";
  skipHalfAMinute();
  await expect.poll(() => resolver.resolve("ok.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("a change of name servers is followed within half a minute", async () => {
  const { resolver, servers } = await useResolver({ "ok.test A": "192.0.2.1" });
  await resolver.resolve("ok.test");
  servers.splice(0, 1, ...(await useResolver({ "new.test A": "192.0.2.2" })).servers);
  skipHalfAMinute();
  await expect.poll(() => resolver.resolve("new.test"), { timeout: 10_000 }).toEqual(["192.0.2.2"]);
});

test("a name that does not exist fails with its code, and is asked for again", async () => {
  const zone: Record<string, string> = {};
  const { resolver } = await useResolver(zone);
  await expect(resolver.resolve("new.test")).rejects.toMatchObject({ code: "ENOTFOUND" });
  zone["new.test A"] = "192.0.2.1";
  expect(await resolver.resolve("new.test")).toEqual(["192.0.2.1"]);
});
