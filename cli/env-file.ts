import { readFileSync } from "node:fs";
import { parse } from "dotenv";
import { variableNames } from "@/lib/platform/settings";
import { messageOf } from "./message-of";

/** A line that is meant to give a setting, in any shell's words. Other lines may be another program's. */
const SETTING_LINE = new RegExp(
  String.raw`^\s*(?:export\s+|set\s+|\$env:)?(${variableNames.join("|")})(?![\w.-])[\s=:]*(.*)`,
);

/** Where the manual's examples keep a caller's API key and Chasqui's address. */
const CALLER_VARIABLES = ["CHASQUI_KEY", "CHASQUI_URL"];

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

/** A quoted value may run over several lines, but not into the next setting: that is a quote left open. */
function restOfQuote(following: string[]): string {
  const next = following.findIndex((line) => SETTING_LINE.test(line));
  return ["", ...(next === -1 ? following : following.slice(0, next))].join("\n");
}

/** The file's variables. It refuses any of the `needed` settings that would be misread, and quotes no value. */
export function readEnvFile(path: string, needed: string[]): Record<string, string> {
  const text = readText(path);
  const faults = text.split(/\r\n?|\n/).flatMap((line, index, lines) => {
    const [, name = "", written = ""] = SETTING_LINE.exec(line) ?? [];
    if (!needed.includes(name)) return [];
    const rest = /^(["'`])(?!.*\1)/.test(written) ? restOfQuote(lines.slice(index + 1)) : "";
    const fault = faultIn(written + rest, parse(line + rest)[name]);
    return fault ? [`.env, line ${index + 1}: ${name} ${fault}.`] : [];
  });
  if (faults.length > 0) throw new Error(faults.join("\n"));
  return parse(text);
}

/** Most likely a misspelt setting. */
export function isUnknownSetting(name: string): boolean {
  return /^chasqui_/i.test(name) && !CALLER_VARIABLES.includes(name) && !variableNames.includes(name);
}
