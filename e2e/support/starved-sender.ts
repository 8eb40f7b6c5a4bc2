import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { createAddressGuard } from "@/lib/protocol/address-guard";
import { createResolver } from "@/worker/sender/resolver";
import { createSender } from "@/worker/sender/sender";
import { sampleRequest, sampleTarget } from "./sample-request";

// A program to run under a low `ulimit -n`. It sends with no descriptor left and then with some, and prints the results.

const [url = "", hostsFile, nameServer = "", proxyUrl] = process.argv.slice(2);
const guard = createAddressGuard({ allowNetworks: ["127.0.0.1/32"], allowHttp: false });
const newResolver = () => createResolver({ hostsFile, resolvConfFile: devNull, servers: [nameServer] });

async function send(host: string, sender = createSender({ guard, resolver: newResolver() })) {
  const target = sampleTarget({ url: url.replace("127.0.0.1", host) });
  const { error, cause } = await sender.send(target, sampleRequest(target));
  return error === null ? "delivered" : `${error} ${cause}`;
}

const [fresh, hasReadFiles, hasAsked] = [1, 2, 3].map(() => createSender({ guard, resolver: newResolver() }));
await send("listed.test", hasReadFiles);
await send("first.test", hasAsked);

const held: number[] = [];
try {
  while (held.length < 1000) held.push(openSync(devNull, "r"));
} catch {
  // None is left.
}
const starved = {
  connecting: await send("127.0.0.1"),
  readingHosts: await send("listed.test", fresh),
  startingDns: await send("second.test", hasReadFiles),
  askingDns: await send("second.test", hasAsked),
  reachingProxy: await send("127.0.0.1", createSender({ guard, proxyUrl, resolver: newResolver() })),
};
for (const descriptor of held) closeSync(descriptor);
console.log(JSON.stringify({ starved, afterwards: await send("listed.test", fresh) }));
process.exit();
