/**
 * "1,500" and "1.500" may each mean either of two numbers. Any other comma is a decimal one, which is all that some keypads
 * have. "1.125" is a decimal too, since that is how a field shows one; but it never shows a last zero.
 */
export function mayGroupThousands(text: string): boolean {
  return /(?<![\d.,])[1-9]\d{0,2}(,\d{3}|\.\d\d0)(?![\d.,])/.test(text);
}

/** Anything but a plain number goes as text, for the API to refuse: NaN would travel as null, and clear the field. */
export function typedNumber(text = ""): number | string | null {
  const trimmed = text.trim();
  const isNumber = /^-?(\d{1,15}|\d{0,15}[.,]\d+)$/.test(trimmed) && !mayGroupThousands(trimmed);
  return isNumber ? Number(trimmed.replace(",", ".")) : trimmed || null;
}

export function typedLines(text = ""): string[] {
  return text
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
}

/** The time in a `datetime-local` input, or null while it holds none. */
export function typedTime(text = ""): string | null {
  const time = new Date(text);
  return Number.isNaN(time.getTime()) ? null : time.toISOString();
}

/** The value of a `datetime-local` input for a time, or "" for anything else. */
export function toLocalInput(time: string | null | undefined): string {
  const date = new Date(time ?? "");
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}
