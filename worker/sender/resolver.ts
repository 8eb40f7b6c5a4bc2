import type { RecordWithTtl } from "node:dns";
import { Resolver } from "node:dns/promises";
import { setTimeout as delay } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { isLocalhostName, LOOPBACK_ADDRESSES } from "@/lib/protocol/address-guard";
import { errorCode } from "./failure";
import { candidateNames, readNameSettings, type NameSettings } from "./name-settings";
import { throwIfOutOfDescriptors } from "./shortage";

export interface Addresses {
  /** At least one. */
  known: string[];
  /** The other family's, when its answer has not come yet. Never rejects. */
  late: Promise<string[]> | null;
}

export interface NameResolver {
  resolve(name: string): Promise<Addresses>;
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
/** Some name servers never answer for one family, which must not hold up a name that has addresses of the other. */
const OTHER_FAMILY_GRACE_MS = 50;
/** Nor may it hold up for long the news that those addresses refuse. */
const LATE_ANSWER_MS = 2000;
const TRY_NEXT_NAME = new Set(["ENOTFOUND", "ENODATA", "ESERVFAIL", "EREFUSED"]);

interface Answer {
  records: RecordWithTtl[];
  late: Promise<RecordWithTtl[]> | null;
}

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
    // A channel that could not read the list of name servers would ask localhost for as long as it lasts.
    throwIfOutOfDescriptors();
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
  const answers = new LRUCache<string, Addresses>({
    max: 20_000,
    ttl: SETTINGS_TTL_MS,
    ignoreFetchAbort: true,
    async fetchMethod(name, _stale, { options: entry }): Promise<Addresses> {
      const system = await settings.forceFetch("system");
      const listed = system.hosts.get(name.replace(/\.$/, ""));
      if (listed) return { known: listed, late: null };
      const { records, late } = await search(candidateNames(name, system));
      // The cache reads 0 as "for ever".
      entry.ttl = Math.max(1, Math.min(MAX_ANSWER_TTL_MS, ...records.map(({ ttl }) => ttl * 1000)));
      return { known: addressesIn(records), late: late && late.then(addressesIn) };
    },
  });

  async function search(names: string[]): Promise<Answer> {
    let failure: unknown;
    for (const name of names) {
      try {
        return await query(name);
      } catch (error) {
        // This is what c-ares says when it cannot open a socket, too.
        if (errorCode(error) === "ECONNREFUSED") throwIfOutOfDescriptors();
        if (!TRY_NEXT_NAME.has(errorCode(error))) throw error;
        // A broken name server says more than "no such name" under some search domain.
        if (failure === undefined || errorCode(failure) === "ENOTFOUND") failure = error;
      }
    }
    throw failure;
  }

  async function query(name: string): Promise<Answer> {
    const dns = recentChannel();
    const ipv4 = dns.resolve4(name, { ttl: true }).then(atLeastOne);
    const ipv6 = dns.resolve6(name, { ttl: true }).then(atLeastOne);
    // When both fail, the error is IPv4's.
    const first = await Promise.any([ipv4, ipv6]).catch(() => ipv4);
    const all = Promise.all([ipv4.catch(() => []), ipv6.catch(() => [])]).then((both) => both.flat());
    const records = await Promise.race([all, delay(OTHER_FAMILY_GRACE_MS, null)]);
    if (records !== null) return { records, late: null };
    return { records: first, late: all.then((every) => every.filter((record) => !first.includes(record))) };
  }

  return {
    async resolve(name): Promise<Addresses> {
      if (isLocalhostName(name)) return { known: LOOPBACK_ADDRESSES, late: null };
      const { known, late } = await answers.forceFetch(name);
      return { known, late: late && Promise.race([late, delay(LATE_ANSWER_MS, [], { ref: false })]) };
    },
    close: () => channel?.dns.cancel(),
  };
}

/** An alias of a name that has only the other family gets an answer with no address in it. */
function atLeastOne(records: RecordWithTtl[]): RecordWithTtl[] {
  if (records.length === 0) throw Object.assign(new Error("No address"), { code: "ENODATA" });
  return records;
}

function addressesIn(records: RecordWithTtl[]): string[] {
  return records.map(({ address }) => address);
}
