import type { RecordWithTtl } from "node:dns";
import { Resolver } from "node:dns/promises";
import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { isLocalhostName, LOOPBACK_ADDRESSES } from "@/lib/protocol/address-guard";
import { errorCode } from "./failure";
import { candidateNames, readNameSettings, type NameSettings } from "./name-settings";

export interface NameResolver {
  /** At least one address, in the order to try them. */
  resolve(name: string): Promise<string[]>;
  close(): void;
}

export interface ResolverOptions {
  hostsFile?: string;
  resolvConfFile?: string;
  /** Name servers to ask in place of the system's. */
  servers?: string[];
}

const SETTINGS_TTL_MS = 5000;
const MAX_ANSWER_TTL_MS = 30_000;
/** Some name servers never answer for IPv6, which must not hold up a name that has IPv4 addresses. */
const IPV6_GRACE_MS = 50;
const TRY_NEXT_NAME = new Set(["ENOTFOUND", "ENODATA", "ESERVFAIL", "EREFUSED"]);

/**
 * `dns.lookup` runs on a few shared threads, so a couple of hanging names would stall every other host and the
 * database's too. c-ares needs no thread, but Node has it skip the hosts file and the search domains: they apply here.
 */
export function createResolver(options: ResolverOptions = {}): NameResolver {
  const { hostsFile = "/etc/hosts", resolvConfFile = "/etc/resolv.conf", servers } = options;
  let channel: { dns: Resolver; openedAt: number } | undefined;

  /** A channel never reads the system's name servers again, and on some versions of Node it keeps answers for an hour. */
  function recentChannel(): Resolver {
    if (channel && performance.now() - channel.openedAt < MAX_ANSWER_TTL_MS) return channel.dns;
    channel = { dns: new Resolver({ timeout: 3000, tries: 2 }), openedAt: performance.now() };
    if (servers) channel.dns.setServers(servers);
    return channel.dns;
  }

  const settings = new LRUCache<string, NameSettings>({
    max: 1,
    ttl: SETTINGS_TTL_MS,
    fetchMethod: (): Promise<NameSettings> => readNameSettings(hostsFile, resolvConfFile),
  });

  // Connections that want a name at the same time share one lookup. Failures are not kept.
  const answers = new LRUCache<string, string[]>({
    max: 20_000,
    ttl: SETTINGS_TTL_MS,
    ignoreFetchAbort: true,
    async fetchMethod(name, _stale, { options: entry }): Promise<string[]> {
      const system = await settings.forceFetch("system");
      const listed = system.hosts.get(name.replace(/\.$/, ""));
      if (listed) return listed;
      const records = await search(candidateNames(name, system));
      // The cache reads 0 as "for ever".
      entry.ttl = Math.max(1, Math.min(MAX_ANSWER_TTL_MS, ...records.map(({ ttl }) => ttl * 1000)));
      return records.map(({ address }) => address);
    },
  });

  async function search(names: string[]): Promise<RecordWithTtl[]> {
    let failure: unknown;
    for (const name of names) {
      try {
        return await query(name);
      } catch (error) {
        if (!TRY_NEXT_NAME.has(errorCode(error))) throw error;
        // A broken name server says more than "no such name" under some search domain.
        if (failure === undefined || errorCode(failure) === "ENOTFOUND") failure = error;
      }
    }
    throw failure;
  }

  async function query(name: string): Promise<RecordWithTtl[]> {
    const dns = recentChannel();
    const ipv6 = dns.resolve6(name, { ttl: true }).catch(() => []);
    try {
      const ipv4 = await dns.resolve4(name, { ttl: true });
      // An alias of an IPv6-only name gets an answer with no address in it.
      if (ipv4.length === 0) throw Object.assign(new Error("No IPv4 address"), { code: "ENODATA" });
      return [...ipv4, ...(await Promise.race([ipv6, delay(IPV6_GRACE_MS, [])]))];
    } catch (error) {
      const records = await ipv6;
      if (records.length === 0) throw error;
      return records;
    }
  }

  return {
    resolve: async (name) => (isLocalhostName(name) ? LOOPBACK_ADDRESSES : answers.forceFetch(name)),
    close: () => channel?.dns.cancel(),
  };
}
