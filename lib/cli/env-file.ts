import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { variableNames, type Environment } from "@/lib/platform/settings";
import { messageOf } from "./message-of";

/** A line that is meant to give a setting, in any shell's words. Other lines may be another program's. */
const SETTING_LINE = new RegExp(
  String.raw`^\s*(?:export\s+|set\s+|\$env:)?(${variableNames.join("|")})(?![\w.-])[\s=:]*(.*)`,
);

/** Decoded strictly, because a file in another encoding would be skipped in silence, DATABASE_URL and all. */
function readText(path: string): string {
  try {
    const text = new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
    if (text.includes("\0")) throw new Error("some of it is UTF-16, as Windows PowerShell's >> writes");
    return text;
  } catch (cause) {
    throw new Error(`.env must be a readable file saved as UTF-8: ${messageOf(cause)}`, { cause });
  }
}

/** dotenv never fails: it skips what it cannot read, and takes as text what a shell would act on. */
function faultIn(written: string, read: string | undefined): string | undefined {
  if (read === undefined) return "must be given as NAME=value";
  if (written.startsWith(`'${read}'`)) return undefined;
  if (/^["'`“‘]/.test(read)) return "must open and close with the same straight quote, or have none";
  if (/^\$\w|\$[{(]/.test(read)) return "holds a $, which is not expanded. Write the value out, in single quotes";
  if (read !== "" && written.startsWith(`${read}#`)) {
    return "holds a #, which would end it. Quote the value, or put a space before a comment";
  }
  return undefined;
}

/** The file's variables. It refuses a setting that would be misread, unless `overrides` has it, and quotes no value. */
export function readEnvFile(path: string, overrides: Environment): Record<string, string> {
  const text = readText(path);
  const faults = text.split(/\r\n?|\n/).flatMap((line, index) => {
    const [, name, written = ""] = SETTING_LINE.exec(line) ?? [];
    const fault = name !== undefined && !(name in overrides) && faultIn(written, parse(line)[name]);
    return fault ? [`.env, line ${index + 1}: ${name} ${fault}.`] : [];
  });
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return parse(text);
}

/** Most likely a misspelt setting. `CHASQUI_KEY` is where the examples keep a caller's API key. */
export function isUnknownSetting(name: string): boolean {
  return /^chasqui_/i.test(name) && name !== "CHASQUI_KEY" && !variableNames.includes(name);
}
