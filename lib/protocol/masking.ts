import { MASK } from "@/lib/contracts/common/masks";

/** Shorter values turn up in any text by chance, and masking them would both garble it and give them away. */
const MIN_MASKED_LENGTH = 4;

/** The spellings in which a receiver may echo these values, longest first. */
export function echoesOf(values: string[]): string[] {
  const spellings = values.flatMap((value) => {
    const inJson = JSON.stringify(value).slice(1, -1);
    // UTF-8 read as one character a byte, which is how headers are read, and UTF-16 that nothing declared.
    const misread =
      value.length < MIN_MASKED_LENGTH ? [] : [Buffer.from(value).toString("latin1"), [...value].join("\0")];
    return [value, inJson, inJson.replaceAll("/", "\\/"), encodeURIComponent(value.toWellFormed()), ...misread];
  });
  return [...new Set(spellings)]
    .filter((spelling) => spelling.length >= MIN_MASKED_LENGTH)
    .sort((a, b) => b.length - a.length);
}

export function maskEchoes(text: string, echoes: readonly string[]): string {
  let masked = text;
  for (const echo of echoes) if (masked.includes(echo)) masked = masked.replaceAll(echo, MASK);
  return masked;
}

/** For a text that was cut short: masks the start of an echo that the cut went through. */
export function maskCutEcho(text: string, echoes: readonly string[]): string {
  let cutAt = text.length;
  for (const echo of echoes) {
    const opening = echo.slice(0, MIN_MASKED_LENGTH);
    let start = text.indexOf(opening, text.length - echo.length);
    while (start !== -1 && !echo.startsWith(text.slice(start))) start = text.indexOf(opening, start + 1);
    if (start !== -1) cutAt = Math.min(cutAt, start);
  }
  return cutAt === text.length ? text : text.slice(0, cutAt) + MASK;
}
