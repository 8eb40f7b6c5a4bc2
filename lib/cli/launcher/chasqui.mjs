#!/usr/bin/env -S node --max-semi-space-size=64
import { launch } from "./launch.mjs";

await launch("lib/cli/main.ts", process.argv.slice(2));
