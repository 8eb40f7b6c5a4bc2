interface CurlRequest {
  url: string;
  headers: Record<string, string>;
  body: string;
}

/** Linux refuses an argument over 128 KiB, and a character takes up to three bytes. */
const LONGEST_ARGUMENT = 32_768;

/** A terminal acts on these when they are pasted, even inside quotes. */
const CONTROLS = /[^\P{Cc}\n]/gu;

/** One word for a POSIX shell, in which nothing is expanded. */
function shellQuote(text: string): string {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

function printfFormat(text: string): string {
  const octal = (character: string): string =>
    Array.from(new TextEncoder().encode(character), (byte) => `\\${byte.toString(8).padStart(3, "0")}`).join("");
  return text.replace(/[\\%]/g, "$&$&").replace(CONTROLS, octal);
}

function joinLines(lines: string[]): string {
  return lines.join(" \\\n  ");
}

/** A command that posts exactly these bytes. A body that cannot be an argument comes from the shell's own printf. */
export function curlCommand({ url, headers, body }: CurlRequest): string {
  const piped = body.length > LONGEST_ARGUMENT || body.search(CONTROLS) !== -1;
  const command = joinLines([
    `curl --globoff --url ${shellQuote(url)}`,
    // curl drops a header written as `name:`, and sends `name;` as an empty one.
    ...Object.entries(headers).map(([name, value]) => `-H ${shellQuote(value ? `${name}: ${value}` : `${name};`)}`),
    piped ? "--data-binary @-" : `--data-raw ${shellQuote(body)}`,
  ]);
  return piped ? `printf -- ${shellQuote(printfFormat(body))} | ${command}` : command;
}

/** A call to Chasqui's own API, with `key`, or else the one that `npm start` has the newcomer export. */
export function apiCommand(url: string, body: object, key?: string): string {
  return joinLines([
    `curl ${url.includes("[") ? "--globoff " : ""}${shellQuote(url)}`,
    key ? `-H ${shellQuote(`Authorization: Bearer ${key}`)}` : '-H "Authorization: Bearer $CHASQUI_KEY"',
    "-H 'Content-Type: application/json'",
    `-d ${shellQuote(JSON.stringify(body))}`,
  ]);
}
