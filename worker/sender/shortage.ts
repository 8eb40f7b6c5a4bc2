import { closeSync, openSync } from "node:fs";
import { devNull } from "node:os";
import { ownFailureOf } from "@/lib/protocol/own-failure";
import { errorCode } from "./failure";

export function isShortage(error: unknown): boolean {
  return ownFailureOf({ error: "connection", cause: errorCode(error) }) === "sockets";
}

/** For a library that hides a lack of descriptors behind another error, or behind none. */
export function throwIfOutOfDescriptors(): void {
  try {
    closeSync(openSync(devNull, "r"));
  } catch (error) {
    if (isShortage(error)) throw error;
  }
}
