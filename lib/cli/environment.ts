import { existsSync } from "node:fs";
import { populate } from "dotenv";
import { isUnknownSetting, readEnvFile } from "./env-file";
import { NO_TELEMETRY } from "./launcher/run-program.mjs";

/** Adds `.env` to the environment, which wins over it. Must run before React, Next or better-auth is loaded. */
export function prepareEnvironment(mode: "production" | "development"): void {
  const added = existsSync(".env") ? populate(process.env, readEnvFile(".env", process.env)) : {};
  for (const name of Object.keys(added).filter(isUnknownSetting)) {
    console.error(`${name} in .env is not one of Chasqui's settings, and is ignored.`);
  }
  Object.assign(process.env, NO_TELEMETRY, { NODE_ENV: mode });
}
