import { createScanner } from "jsonc-parser";

export interface JsonPiece {
  kind: "key" | "string" | "literal" | "punctuation";
  text: string;
}

interface JsonLayout {
  pieces: JsonPiece[];
  /** How many characters of the source the pieces cover. */
  covered: number;
}

const OPENERS = ["{", "["];
const CLOSERS = ["}", "]"];

/**
 * Indents the start of a JSON text, up to about `budget` characters. Tokens are copied and never parsed, so key order,
 * escapes and every digit stay as they were; and the cost depends on the budget, not on the text's size.
 */
export function layOutJson(source: string, budget: number): JsonLayout {
  const start = source.slice(0, budget);
  const scanner = createScanner(start, true);
  const pieces: JsonPiece[] = [];
  let depth = 0;
  let written = 0;
  let previous = "";

  function add(kind: JsonPiece["kind"], text: string): void {
    const last = pieces.at(-1);
    if (kind === "punctuation" && last?.kind === kind) last.text += text;
    else pieces.push({ kind, text });
    written += text.length;
  }

  while (written < budget && scanner.getPosition() < start.length) {
    scanner.scan();
    const token = start.slice(scanner.getTokenOffset(), scanner.getPosition());
    const [opened, closes] = [OPENERS.includes(previous), CLOSERS.includes(token)];
    const last = pieces.at(-1);
    if (token === ":" && last) last.kind = "key";
    depth = Math.max(0, depth + Number(opened) - Number(closes));
    if (opened !== closes || previous === ",") add("punctuation", `\n${"  ".repeat(depth)}`);
    if (/^[{}[\],:]?$/.test(token)) add("punctuation", token === ":" ? ": " : token);
    else add(token.startsWith('"') ? "string" : "literal", token);
    previous = token;
  }
  return { pieces, covered: scanner.getPosition() };
}
