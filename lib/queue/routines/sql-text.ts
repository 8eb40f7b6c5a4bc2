/**
 * A tag for SQL that is put together from our own text, never users'. It takes off the margin that the source file adds,
 * and indents each inserted piece to where it lands, so that the result reads as if it had been written in one go.
 */
export function sqlText(parts: TemplateStringsArray, ...pieces: (string | number | bigint)[]): string {
  const margin = /^\n */.exec(parts[0] ?? "")?.[0] ?? "\n";
  const [first = "", ...rest] = parts.map((part) => part.replaceAll(margin, "\n"));
  const whole = rest.reduce((text, part, index) => {
    const indent = text.slice(text.lastIndexOf("\n") + 1).replace(/\S.*/, "  ");
    return text + String(pieces[index]).replace(/\n(?=.)/g, `\n${indent}`) + part;
  }, first);
  return whole.trim();
}
