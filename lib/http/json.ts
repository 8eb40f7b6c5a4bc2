import { randomUUID } from "node:crypto";
import { visit } from "jsonc-parser";
import { JsonText } from "@/lib/contracts/json-text";
import { LIMITS } from "@/lib/contracts/limits";
import { invalidField, Problem } from "@/lib/contracts/problems";

/** Well above a full batch. It bounds what the schemas are given to check. */
const MAX_ENVELOPE_VALUES = 100_000;

type Path = (string | number)[];

interface Span {
  path: Path;
  start: number;
  end: number;
}

/** Checks the syntax and the limits in one pass, and finds the outermost objects and arrays under a verbatim name. */
function findVerbatimSpans(text: string, verbatim: readonly string[]): Span[] {
  const spans: Span[] = [];
  /** The names seen in each open container outside a span. */
  const envelope: Set<string>[] = [];
  let envelopeValues = 0;
  let name = "";
  let span: Span | undefined;
  let spanDepth = 0;

  function countValue(): void {
    name = "";
    if (++envelopeValues > MAX_ENVELOPE_VALUES)
      throw invalidField([], "too_many_values", { limit: MAX_ENVELOPE_VALUES });
  }
  function open(start: number, _length: number, _line: number, _column: number, pathOf: () => Path): void {
    if (!span) {
      if (verbatim.includes(name)) spans.push((span = { path: pathOf(), start, end: start }));
      else envelope.push(new Set());
      countValue();
    }
    if ((span ? ++spanDepth : envelope.length) > LIMITS.jsonDepth) {
      throw invalidField(span?.path ?? pathOf().slice(0, 1), "too_deep", { limit: LIMITS.jsonDepth });
    }
  }
  function close(offset: number): void {
    if (!span) envelope.pop();
    else if (--spanDepth === 0) {
      span.end = offset + 1;
      span = undefined;
    }
  }

  visit(
    text,
    {
      onObjectBegin: open,
      onArrayBegin: open,
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(property, _offset, _length, _line, _column, pathOf) {
        if (span) return;
        const seen = envelope.at(-1);
        if (seen?.has(property)) throw invalidField([...pathOf(), property], "repeated_field");
        seen?.add(property);
        name = property;
      },
      onLiteralValue() {
        if (!span) countValue();
      },
      onError(_error, _offset, _length, line, column) {
        throw new Problem("invalid_json", { line: line + 1, column: column + 1 });
      },
    },
    { disallowComments: true },
  );
  return spans;
}

/** Parses JSON, but leaves the values of the `verbatim` fields as `JsonText`, without ever building them. */
export function parseJson(text: string, verbatim: readonly string[] = []): unknown {
  const spans = findVerbatimSpans(text, verbatim);
  let envelope = "";
  let copied = 0;
  for (const { start, end } of spans) {
    envelope += `${text.slice(copied, start)}0`;
    copied = end;
  }
  type Container = Record<string | number, unknown>;
  const parsed: unknown = JSON.parse(envelope + text.slice(copied));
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
