import { existsSync, readFileSync } from "node:fs";
import { parse, populate } from "dotenv";
import { NO_TELEMETRY } from "./launcher/run-program.mjs";
import { messageOf } from "./message-of";

/** Decoded strictly, because a file in another encoding would be skipped in silence, DATABASE_URL and all. */
function readEnvFile(): string {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(".env"));
  } catch (cause) {
    throw new Error(`.env must be a readable file saved as UTF-8: ${messageOf(cause)}`, { cause });
  }
}

/** Adds `.env` to the environment, which wins over it. Must run before React, Next or better-auth is loaded. */
export function prepareEnvironment(mode: "production" | "development"): void {
  if (existsSync(".env")) populate(process.env, parse(readEnvFile()));
  Object.assign(process.env, NO_TELEMETRY, { NODE_ENV: mode });
}
