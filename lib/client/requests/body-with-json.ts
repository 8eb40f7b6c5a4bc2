/** A request body in which each of `texts`, which must be valid JSON, stands as it was typed. */
export function bodyWithJson(fields: object, texts: Partial<Record<string, string | null>>): string {
  const given = Object.entries(texts).filter(([, text]) => text !== undefined);
  const members = given.map(([name, text]) => `${JSON.stringify(name)}:${text ?? "null"}`);
  return `{${[JSON.stringify(fields).slice(1, -1), ...members].filter(Boolean).join(",")}}`;
}
