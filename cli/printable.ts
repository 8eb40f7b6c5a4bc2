/** Control characters, and the marks that reorder text, which could drive a terminal or forge a line. */
const UNPRINTABLE = /[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]/gu;

export function printableLine(text: string): string {
  return text.replace(UNPRINTABLE, (character) =>
    character === "\t" ? character : `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Keeps line breaks, and indents every line so that none can pass for the program's own. */
export function printableBlock(text: string): string {
  return text
    .split(/\r?\n/)
    .map((line) => `  | ${printableLine(line)}`)
    .join("\n");
}
