type Cell = string | number | boolean | null | undefined;

/** The unit separator. What is sent this way has been checked for control characters, or cleaned of them. */
const SEPARATOR = "\x1f";

export interface Columns<Item> {
  /** To add to a routine's own. */
  parameters: Record<string, string>;
  /** The rows, for a FROM clause. */
  as(alias: string): string;
  valuesOf(items: Item[]): Record<string, string>;
}

/**
 * Passes rows to a routine as one delimited text for each column, which costs both sides half of what JSON does.
 * Each column is its SQL type and how to read it from an item. An empty text arrives as null.
 */
export function defineColumns<Item>(
  columns: Record<string, [type: string, read: (item: Item) => Cell]>,
): Columns<Item> {
  const entries = Object.entries(columns);
  const arrays = entries.map(([name, [type]]) => `string_to_array(p_${name}, chr(31), '')::${type}[]`);
  const clean = (cell: Cell): Cell => (typeof cell === "string" ? cell.replaceAll(SEPARATOR, "\uFFFD") : cell);
  return {
    parameters: Object.fromEntries(entries.map(([name]) => [name, "text"])),
    as: (alias) => `unnest(${arrays.join(", ")}) as ${alias}(${Object.keys(columns).join(", ")})`,
    valuesOf: (items) =>
      Object.fromEntries(
        entries.map(([name, [, read]]) => [name, items.map((item) => clean(read(item))).join(SEPARATOR)]),
      ),
  };
}
