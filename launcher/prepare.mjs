import { existsSync, mkdirSync, realpathSync, rmSync, unlinkSync } from "node:fs";
import { isAbsolute, join } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { buildPages, generateClient } from "./build-steps.mjs";
import { copyPages } from "./copy-pages.mjs";
import { installDependencies } from "./install.mjs";
import { isPrebuilt, prebuiltFolder } from "./prebuilt.mjs";

// npm's `prepare` script, the only one that runs both for `npm pack` and for an install from a git URL.

const { npm_package_resolved, npm_config_global, npm_config_location, npm_config_global_prefix = "" } = process.env;

/** `npm ci`, `npm install` and `npm link` run this script too. Only when packing does npm name the folder here. */
const isPacking = isAbsolute(npm_package_resolved ?? "");

/**
 * For a git URL, npm runs `npm install` in a temporary clone. That inherits `--global`, and so replaces the package's
 * destination with a link to the clone, which is about to be deleted. It would delete dependencies that were being
 * unpacked there too, so package.json has one in `bundleDependencies`: npm unpacks such a package before all others.
 * @returns {void}
 */
function restoreGlobalDestination() {
  if (npm_config_global !== "true" && npm_config_location !== "global") return;
  const destination = join(npm_config_global_prefix, "lib", "node_modules", "chasqui");
  if (!existsSync(destination) || realpathSync(destination) !== projectRoot) return;
  unlinkSync(destination);
  mkdirSync(destination);
}

if (isPacking && !isPrebuilt) {
  restoreGlobalDestination();
  await installDependencies();
  await generateClient();
  await buildPages();
  rmSync(prebuiltFolder, { recursive: true, force: true });
  await (await import("./bundle.mjs")).bundleForPackage();
  copyPages();
  await (await import("./notices.mjs")).writeNotices();
}
