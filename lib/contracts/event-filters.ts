/** Every endpoint filter that selects a type: `a.b.c` gives itself, `*`, `a.*` and `a.b.*`. */
export function filtersSelecting(type: string): string[] {
  const filters = [type, "*"];
  for (let dot = type.indexOf("."); dot !== -1; dot = type.indexOf(".", dot + 1)) {
    filters.push(`${type.slice(0, dot)}.*`);
  }
  return filters;
}
