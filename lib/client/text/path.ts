/** Builds a page's address in which every value stays one segment or parameter: path`/endpoints/${id}`. */
export function path(literals: TemplateStringsArray, ...values: string[]): string {
  return String.raw(literals, ...values.map((value) => encodeURIComponent(value)));
}
