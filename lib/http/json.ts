import { randomUUID } from "node:crypto";
import { JsonText } from "@/lib/contracts/common/json-text";
import { findVerbatimSpans, type Span } from "./json-outline";
import { checkSyntax } from "./json-syntax";

/** Past this, what `JSON.parse` would build of the verbatim parts, only to drop it, could use up the heap. */
const LONG_TEXT = 1024 * 1024;

function parseWhole(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    // `JSON.parse` does not always say where it failed.
    checkSyntax(text);
    throw error;
  }
}

function parseAround(text: string, spans: Span[]): unknown {
  checkSyntax(text);
  const pieces = [...spans, undefined].map((span, index) => text.slice(spans[index - 1]?.end, span?.start));
  return JSON.parse(pieces.join("null"));
}

/** Parses JSON, but leaves the objects and arrays under the `verbatim` names as `JsonText`. */
export function parseJson(text: string, verbatim: readonly string[] = []): unknown {
  const spans = findVerbatimSpans(text, verbatim);
  const parsed = text.length > LONG_TEXT ? parseAround(text, spans) : parseWhole(text);
  type Container = Record<string | number, unknown>;
  for (const { path, start, end } of spans) {
    const parent = path.slice(0, -1).reduce((container, step) => container[step] as Container, parsed as Container);
    parent[String(path.at(-1))] = new JsonText(text.slice(start, end));
  }
  return parsed;
}

/** `JSON.stringify` that writes each `JsonText` as it stands. */
export function stringifyVerbatim(value: unknown): string {
  const marker = randomUUID();
  const texts: string[] = [];
  const marked = JSON.stringify(value, (_key, item: unknown) => {
    if (!(item instanceof JsonText)) return item;
    texts.push(item.text);
    return marker;
  });
  return marked
    .split(`"${marker}"`)
    .map((piece, index) => piece + (texts[index] ?? ""))
    .join("");
}
