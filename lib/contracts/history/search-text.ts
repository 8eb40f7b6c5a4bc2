// What a pasted text stands for. The pages use this too, so it must not bring zod along.

/** One quoted text, as a word processor or a line of JSON leaves it. */
const QUOTED = /^(?:"([^"]+)"|'([^']+)'|`([^`]+)`|“([^”]+)”|‘([^’]+)’|«([^»]+)»)[,;]?$/;

/** The text without the spaces and the quotes that were copied with it. */
export function unquoted(pasted: string): string {
  const text = pasted.trim();
  return QUOTED.exec(text)?.slice(1).join("").trim() || text;
}

/** A delivery's id may have a few more characters than the others. */
const ID = /(?<![0-9a-z])[a-z]{2,5}_[0-9a-z]{26,}/g;
const MOST_IDS = 5;

/** What looks like our ids, anywhere in a text such as a log line or a link. Svix's id of an attempt gives its delivery's. */
export function idsIn(text: string): string[] {
  const ids = (text.match(ID) ?? []).map((id) => id.replace(/^atmpt_/, "dlv_"));
  return [...new Set(ids)].slice(0, MOST_IDS);
}
