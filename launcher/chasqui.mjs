#!/usr/bin/env -S node --max-semi-space-size=32
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { launch, runBundle } from "./launch.mjs";
import { CLI_SOURCE, isPrebuilt, PREBUILT_ENTRY } from "./prebuilt.mjs";

// A container's first process ignores a signal that it has no handler for, so a stop during start-up would be lost.
if (process.pid === 1) {
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM"])) {
    process.on(signal, () => {
      if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
    });
  }
}

if (isPrebuilt && !existsSync(PREBUILT_ENTRY)) {
  console.error("This copy of Chasqui was never built. Pack it, or install it from git, without --ignore-scripts.");
  process.exit(1);
}

const args = process.argv.slice(2);
await (isPrebuilt ? runBundle(PREBUILT_ENTRY, args) : launch(CLI_SOURCE, args));
