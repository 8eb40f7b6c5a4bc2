import { existsSync, statSync } from "node:fs";
import { populate } from "dotenv";
import { variableNames } from "@/lib/platform/settings";
import { isUnknownSetting, readEnvFile } from "./env-file";
import { NO_TELEMETRY } from "./launcher/run-program.mjs";

/** The commands that do not load all the settings. A fault in one that they leave alone must not stop them. */
const SETTINGS_USED_BY: Record<string, string[]> = { build: [], listen: [], demo: ["PORT"] };

function loadEnvFile(used: string[]): void {
  // A folder of that name is usually a Python virtualenv.
  if (used.length === 0 || !existsSync(".env") || statSync(".env").isDirectory()) return;
  const needed = used.filter((name) => !(name in process.env));
  const added = populate(process.env, readEnvFile(".env", needed));
  for (const name of Object.keys(added).filter(isUnknownSetting)) {
    console.error(`${name} in .env is not one of Chasqui's settings, and is ignored.`);
  }
}

/** Adds `.env` to the environment, which wins over it. Must run before React, Next or better-auth is loaded. */
export function prepareEnvironment(command: string): void {
  const isDevelopment = command === "dev" || process.env.CHASQUI_SUPERVISED === "development";
  loadEnvFile(SETTINGS_USED_BY[command] ?? variableNames);
  Object.assign(process.env, NO_TELEMETRY, { NODE_ENV: isDevelopment ? "development" : "production" });
}
