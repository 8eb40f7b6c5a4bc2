import { readFile } from "node:fs/promises";
import { isIP } from "node:net";
import { isShortage } from "./shortage";

/** What the system's own resolver would apply before it asks a name server. */
export interface NameSettings {
  hosts: Map<string, string[]>;
  searchDomains: string[];
  /** A name with fewer dots than this is tried under the search domains first. */
  ndots: number;
}

export async function readNameSettings(hostsFile: string, resolvConfFile: string): Promise<NameSettings> {
  const settings: NameSettings = { hosts: new Map(), searchDomains: [], ndots: 1 };
  for (const [address = "", ...names] of await readWords(hostsFile)) {
    if (!isIP(address)) continue;
    for (const name of names) settings.hosts.set(name, [...(settings.hosts.get(name) ?? []), address]);
  }
  for (const [keyword, ...values] of await readWords(resolvConfFile)) {
    if (keyword === "search" || keyword === "domain") settings.searchDomains = values.filter((name) => name !== ".");
    const ndots = keyword === "options" ? /\bndots:(\d+)/.exec(values.join(" ")) : null;
    if (ndots) settings.ndots = Number(ndots[1]);
  }
  return settings;
}

/** The names to ask for, in order. */
export function candidateNames(name: string, { searchDomains, ndots }: NameSettings): string[] {
  if (name.endsWith(".")) return [name];
  const searched = searchDomains.map((domain) => `${name}.${domain}`);
  return name.split(".").length > ndots ? [name, ...searched] : [...searched, name];
}

/** The words of each line, without comments. As for the system, a file that cannot be read sets nothing. */
async function readWords(file: string): Promise<string[][]> {
  const text = await readFile(file, "utf8").catch((error: unknown) => {
    // The file is fine, and without it a name would seem not to exist, or lead elsewhere.
    if (isShortage(error)) throw error;
    return "";
  });
  return text
    .toLowerCase()
    .split("\n")
    .map((line) => line.replace(/[#;].*/, "").match(/\S+/g) ?? []);
}
