import { execFile } from "node:child_process";
import { createSocket } from "node:dgram";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import packet from "dns-packet";
import { expect, onTestFinished, test } from "vitest";
import { scratchFolder } from "@/e2e/cli/helpers";
import { useProxy } from "@/e2e/support/proxy";
import { useReceiver } from "@/e2e/support/sender-harness";
import { bundle } from "@/launcher/bundle.mjs";

test("a process with no descriptor left says so at every stage, and recovers at once", async () => {
  const [receiver, proxy] = [await useReceiver(), await useProxy()];
  const nameServer = createSocket("udp4", (message, peer) => {
    nameServer.send(packet.encode({ ...packet.decode(message), type: "response" }), peer.port, peer.address);
  });
  await once(nameServer.bind(0, "127.0.0.1"), "listening");
  onTestFinished(() => void nameServer.close());
  const hostsFile = join(await scratchFolder(), "hosts");
  await writeFile(hostsFile, "127.0.0.1 listed.test");

  const program = [process.execPath, bundle("e2e/support/starved-sender.ts")];
  const settings = [receiver.url, hostsFile, `127.0.0.1:${nameServer.address().port}`, proxy.url];
  const { stdout } = await promisify(execFile)("sh", [
    "-c",
    'ulimit -n 256 && exec "$@"',
    "sh",
    ...program,
    ...settings,
  ]);
  expect(JSON.parse(stdout)).toEqual({
    starved: {
      connecting: "connection EMFILE",
      readingHosts: "connection EMFILE",
      startingDns: "connection EMFILE",
      askingDns: "connection EMFILE",
      reachingProxy: "connection proxy_EMFILE",
    },
    afterwards: "delivered",
  });
  expect(receiver.requests).toHaveLength(2);
}, 60_000);
