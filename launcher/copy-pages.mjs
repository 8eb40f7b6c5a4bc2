import { randomBytes } from "node:crypto";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, relative } from "node:path";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { prebuiltFolder } from "./prebuilt.mjs";

const built = join(projectRoot, ".next");
const copy = join(prebuiltFolder, ".next");

const SERVED = /^(|BUILD_ID|[\w-]+\.json|(server|static)(\/.*)?)$/;
const NOT_SERVED = /\.map$|\.nft\.json$|^server\/route-cache$/;

const FOLDER_FIELDS = ["appDir", "outputFileTracingRoot", "repoRoot", "root"];
const FILES_WITH_KEYS = [
  "prerender-manifest.json",
  "server/preview-props.json",
  "server/server-reference-manifest.js",
  "server/server-reference-manifest.json",
];
/** The quotes are escaped where a manifest is a string in a script. */
const KEYS = /(?<=(?:previewMode\w+|encryptionKey)\\?": ?\\?")[\w+/=]+/g;

/**
 * @param {string} file
 * @param {(text: string) => string} change
 * @returns {void}
 */
function rewrite(file, change) {
  writeFileSync(join(copy, file), change(readFileSync(join(copy, file), "utf8")));
}

/** @returns {void} */
function forgetBuildFolder() {
  rewrite("required-server-files.json", (text) =>
    JSON.stringify(JSON.parse(text), (key, /** @type {unknown} */ value) =>
      FOLDER_FIELDS.includes(key) ? "." : value,
    ),
  );
}

/**
 * Next draws keys for draft mode and server actions. Chasqui uses neither, but this clone may be serving with them.
 * @returns {void}
 */
function replaceKeys() {
  const [hex, base64] = [randomBytes(32).toString("hex"), randomBytes(32).toString("base64")];
  for (const file of FILES_WITH_KEYS) {
    rewrite(file, (text) => text.replace(KEYS, (key) => (key.endsWith("=") ? base64 : hex.slice(0, key.length))));
  }
}

/**
 * The build imports a library as `pg-<hash>`, which is a link in its own node_modules, and npm cannot pack links. By its
 * own name, Node finds the copy that the commands use.
 * @returns {void}
 */
function importLibrariesByName() {
  const links = readdirSync(join(built, "node_modules"), { recursive: true, withFileTypes: true });
  const hashes = new RegExp(links.flatMap(({ name }) => /-[\da-f]{16}$/.exec(name) ?? []).join("|"), "g");
  for (const file of readdirSync(copy, { recursive: true, encoding: "utf8" })) {
    if (file.endsWith(".js")) rewrite(file, (text) => text.replace(hashes, ""));
  }
}

/**
 * Copies what serving Next's build takes into the package, with nothing that belongs to this machine.
 * @returns {void}
 */
export function copyPages() {
  /** @type {(path: string) => boolean} */
  const isServed = (path) => SERVED.test(path) && !NOT_SERVED.test(path);
  cpSync(built, copy, { recursive: true, filter: (path) => isServed(relative(built, path)) });
  importLibrariesByName();
  forgetBuildFolder();
  replaceKeys();
}
