import { Problem } from "@/lib/contracts/common/problems";

const SPACE = /[ \t\r\n]*/y;
const SCALAR = /true|false|null|-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?/y;
/** Anything but a quote, a backslash or a control character. */
const PLAIN_CHARACTERS = /[ !#-[\]-\uffff]*/y;
const ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/y;

function invalidAt(text: string, offset: number): Problem {
  let [line, lineStart] = [1, 0];
  for (let at = text.indexOf("\n"); at !== -1 && at < offset; at = text.indexOf("\n", lineStart)) {
    line += 1;
    lineStart = at + 1;
  }
  return new Problem("invalid_json", { line, column: offset - lineStart + 1 });
}

/**
 * Refuses what is not JSON, and says where. The nesting must have been checked. Written by hand because parsers, and
 * jsonc-parser's scanner too, can take thirty times the text's size, and a streaming one takes eight times as long.
 */
export function checkSyntax(text: string): void {
  let at = 0;

  function skip(pattern: RegExp): boolean {
    pattern.lastIndex = at;
    const matched = pattern.test(text);
    if (matched) at = pattern.lastIndex;
    return matched;
  }

  function next(): string | undefined {
    if (text.charCodeAt(at) <= 0x20) skip(SPACE);
    return text[at];
  }

  function pass(found: string | undefined, wanted: string): void {
    if (found !== wanted) throw invalidAt(text, at);
    at += 1;
  }

  function string(): void {
    pass(next(), '"');
    do skip(PLAIN_CHARACTERS);
    while (text[at] === "\\" && skip(ESCAPE));
    pass(text[at], '"');
  }

  function member(): void {
    string();
    pass(next(), ":");
    value();
  }

  function container(item: () => void, closer: string): void {
    at += 1;
    if (next() !== closer) {
      for (item(); next() === ","; item()) at += 1;
    }
    pass(next(), closer);
  }

  function value(): void {
    const first = next();
    if (first === '"') string();
    else if (first === "{") container(member, "}");
    else if (first === "[") container(value, "]");
    else if (!skip(SCALAR)) throw invalidAt(text, at);
  }

  value();
  if (next() !== undefined) throw invalidAt(text, at);
}
