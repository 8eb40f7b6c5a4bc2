import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { build } from "esbuild";
import { projectRoot } from "../lib/platform/project-root.mjs";
import { prebuiltFolder } from "./prebuilt.mjs";

const LIBRARY_FOLDER = /^(.*\/)?node_modules\/(@[^/]+\/)?[^/]+/;
const LICENCE_FILE = /^(licen[cs]e|notice)/i;

/** @returns {Promise<string[]>} The files that the pages import. Next's own build keeps no such list. */
async function filesOfPages() {
  const { metafile } = await build({
    absWorkingDir: projectRoot,
    entryPoints: ["app/**/*.tsx"],
    outdir: prebuiltFolder,
    bundle: true,
    splitting: true,
    format: "esm",
    conditions: ["style", "module"],
    external: ["next", "node:*"],
    metafile: true,
    write: false,
    logLevel: "error",
  });
  return [...Object.keys(metafile.inputs), "node_modules/next/package.json"];
}

/**
 * @param {string} file
 * @returns {string[]} Its library's licences, and those of what the file itself was bundled from.
 */
function licencesOf(file) {
  const library = LIBRARY_FOLDER.exec(file)?.[0];
  if (!library) return [];
  /** @type {(folder: string, wanted: (name: string) => boolean) => string[]} */
  const find = (folder, wanted) =>
    readdirSync(join(projectRoot, folder))
      .filter(wanted)
      .map((name) => join(folder, name));
  return [
    ...find(library, (name) => LICENCE_FILE.test(name)),
    ...find(dirname(file), (name) => name === `${basename(file)}.LICENSE.txt`),
  ];
}

/**
 * The built pages hold copies of libraries and fonts, whose licences must travel with them.
 * @returns {Promise<void>}
 */
export async function writeNotices() {
  const licences = [...new Set((await filesOfPages()).flatMap(licencesOf))].sort();
  const notices = licences.map((file) => `##### ${file}\n\n${readFileSync(join(projectRoot, file), "utf8").trim()}\n`);
  const heading = "Chasqui's pages are built with libraries and fonts under these licences.\n";
  writeFileSync(join(prebuiltFolder, "NOTICES.txt"), [heading, ...notices].join("\n"));
}
