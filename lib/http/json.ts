import { randomUUID } from "node:crypto";
import { visit } from "jsonc-parser";
import { JsonText } from "@/lib/contracts/json-text";
import { Problem } from "@/lib/contracts/problems";
import { findVerbatimSpans } from "./json-outline";

/** `JSON.parse` does not always say where it failed. */
function refuseSyntax(text: string): never {
  const refuse = (_error: unknown, _offset: number, _length: number, line: number, column: number): never => {
    throw new Problem("invalid_json", { line: line + 1, column: column + 1 });
  };
  visit(text, { onError: refuse }, { disallowComments: true });
  return refuse(null, 0, 0, 0, 0);
}

/** Parses JSON, but leaves the objects and arrays under the `verbatim` names as `JsonText`. */
export function parseJson(text: string, verbatim: readonly string[] = []): unknown {
  const spans = findVerbatimSpans(text, verbatim);
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch {
    refuseSyntax(text);
  }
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
