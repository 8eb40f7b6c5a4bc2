import { hash } from "node:crypto";
import { Problem } from "@/lib/contracts/common/problems";
import type { Context } from "./context";

/** A short stand-in for some data, which differs whenever the data does. */
export function versionOf(data: unknown): string {
  return hash("sha256", JSON.stringify(data), "base64url").slice(0, 22);
}

/**
 * Refuses a change whose `If-Match` does not name the `current` version. Call it under the lock that the change takes.
 * A proxy that compresses may weaken a tag or add to it, so the version need only be somewhere in the header.
 */
export function requireVersion({ ifMatch = "*" }: Context, current: string): void {
  if (ifMatch !== "*" && !ifMatch.includes(current)) throw new Problem("precondition_failed");
}
