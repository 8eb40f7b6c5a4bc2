import { createScanner } from "jsonc-parser";
import { LIMITS } from "@/lib/contracts/limits";
import { invalidField, type Problem } from "@/lib/contracts/problems";

/** Well above a full batch. It bounds what the schemas are given to check. */
const MAX_ENVELOPE_VALUES = 100_000;

const [QUOTE, BACKSLASH, OPEN_BRACE, OPEN_BRACKET, CLOSE_BRACE, CLOSE_BRACKET] = Buffer.from('"\\{[}]');

type Path = (string | number)[];

export interface Span {
  path: Path;
  start: number;
  end: number;
}

function tooDeep(path: Path): Problem {
  return invalidField(path, "too_deep", { limit: LIMITS.jsonDepth });
}

/** Finds where a container ends, in a third of the time that the scanner would take to read it. */
function spanFrom(text: string, start: number, path: Path): Span {
  let depth = 0;
  let end = start;
  do {
    const character = text.charCodeAt(end++);
    if (character === QUOTE) {
      while (end < text.length && text.charCodeAt(end) !== QUOTE) end += text.charCodeAt(end) === BACKSLASH ? 2 : 1;
      end += 1;
    } else if (character === OPEN_BRACE || character === OPEN_BRACKET) depth += 1;
    else if (character === CLOSE_BRACE || character === CLOSE_BRACKET) depth -= 1;
    if (depth > LIMITS.jsonDepth) throw tooDeep(path);
  } while (depth > 0 && end < text.length);
  return { path, start, end };
}

/**
 * Finds the outermost objects and arrays under a verbatim name, and checks what `JSON.parse` does not: the limits, and
 * names given twice. It checks no syntax.
 */
export function findVerbatimSpans(text: string, verbatim: readonly string[]): Span[] {
  const scanner = createScanner(text, true);
  const spans: Span[] = [];
  /** The name or index that each open container has reached, and its names so far. */
  const path: Path = [];
  const names: Set<string>[] = [];
  let values = 0;
  let lastString = "";
  do {
    scanner.scan();
    const start = scanner.getTokenOffset();
    const token = text[start];
    const step = path.at(-1);
    if (token === undefined) break;
    if (token === '"') {
      lastString = scanner.getTokenValue();
    } else if (token === "{" || token === "[") {
      if (typeof step === "string" && verbatim.includes(step)) {
        const span = spanFrom(text, start, [...path]);
        spans.push(span);
        scanner.setPosition(span.end);
      } else {
        names.push(new Set());
        if (path.push(token === "[" ? 0 : "") > LIMITS.jsonDepth) throw tooDeep(path.slice(0, 1));
      }
    } else if (token === "}" || token === "]") {
      path.pop();
      names.pop();
    } else if (token === ":" && typeof step === "string") {
      path[path.length - 1] = lastString;
      if (names.at(-1)?.has(lastString)) throw invalidField(path, "repeated_field");
      names.at(-1)?.add(lastString);
    } else if (token === ",") {
      if (typeof step === "number") path[path.length - 1] = step + 1;
    }
    if (token === ":") values -= 1;
    else if (!",]}".includes(token) && ++values > MAX_ENVELOPE_VALUES) {
      throw invalidField([], "too_many_values", { limit: MAX_ENVELOPE_VALUES });
    }
  } while (path.length > 0);
  return spans;
}
