import { findNodeAtLocation, parseTree, visit } from "jsonc-parser";

export type JsonFault =
  { kind: "syntax"; line: number; column: number; offset: number } | { kind: "shape" | "notObject" };

function locateSyntaxError(text: string): JsonFault {
  let first: JsonFault | undefined;
  const onError = (_error: unknown, offset: number, _length: number, line: number, column: number): void => {
    first ??= { kind: "syntax", line: line + 1, column: column + 1, offset };
  };
  try {
    visit(text, { onError }, { disallowComments: true });
  } catch {
    // The parser recurses, so it can run out of stack.
  }
  return first ?? { kind: "syntax", line: 1, column: 1, offset: 0 };
}

/** Why typed text is not one JSON object or, unless `objectOnly`, array; null if it is. */
export function findJsonFault(text: string, { objectOnly = false } = {}): JsonFault | null {
  try {
    const value: unknown = JSON.parse(text);
    const isContainer = typeof value === "object" && value !== null;
    if (objectOnly) return isContainer && !Array.isArray(value) ? null : { kind: "notObject" };
    return isContainer ? null : { kind: "shape" };
  } catch {
    return locateSyntaxError(text);
  }
}

/** One member of a JSON object as it was written, or null if it is null or missing. */
export function memberText(json: string, name: string): string | null {
  const root = parseTree(json);
  const node = root && findNodeAtLocation(root, [name]);
  return node && node.type !== "null" ? json.slice(node.offset, node.offset + node.length) : null;
}
