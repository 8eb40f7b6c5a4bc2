/** Whether an endpoint's filter selects a type. A `*` at either end stands for any text. The fan-out does the same in SQL. */
export function selectsType(filter: string, type: string): boolean {
  const text = filter.replaceAll("*", "");
  if (filter.startsWith("*")) return filter.endsWith("*") ? type.includes(text) : type.endsWith(text);
  return filter.endsWith("*") ? type.startsWith(text) : type === text;
}
