import { attemptMessages } from "@/lib/i18n/messages/ui/attempt";
import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { curlCommand, curlTemplate } from "./curl";

/** Runs a command in a real shell, where `curl` is a function that prints its arguments and then its input. */
function run(command: string) {
  const input = `curl() { printf '%s\\0' "$@"; case "$*" in *@-) cat;; esac; }\n${command}`;
  const words = execFileSync("sh", { input, encoding: "utf8" }).split("\0");
  return { url: words[2], header: words[4], body: words[5] === "--data-raw" ? words[6] : words[7] };
}

const special = fc.constantFrom("'", '"', "\\", "$HOME", "`", "%s", "!", "*", " ", "-", "@", "ñ🙂", "\\n");
const controls = fc.constantFrom("\n", "\r", "\t", "\x1b", "\x7f", "\x85", "1");

test("the shell hands curl the URL, headers and body unchanged, and the command holds no control character", () => {
  const line = fc.string({ unit: special, minLength: 1 });
  fc.assert(
    fc.property(line, line, fc.string({ unit: fc.oneof(special, controls) }), (url, value, body) => {
      const command = curlCommand({ url, headers: { name: value }, body });
      expect(run(command)).toEqual({ url, header: `name: ${value}`, body });
      expect(command).not.toMatch(/[^\P{Cc}\n]/u);
    }),
    { seed: 1 },
  );
});

test("a body too long for an argument is piped, and an empty header is still sent", () => {
  const body = JSON.stringify(["x".repeat(200_000)]);
  const command = curlCommand({ url: "https://example.com/", headers: { empty: "" }, body });
  expect(command).toMatch(/--data-binary @-$/);
  expect(run(command)).toEqual({ url: "https://example.com/", header: "empty;", body });
});

test.each([
  ["GET", undefined, "curl --globoff --url 'u'"],
  ["POST", undefined, "curl --globoff --request POST --url 'u'"],
  ["DELETE", "{}", "curl --globoff --request DELETE --url 'u' \\\n  --data-raw '{}'"],
])("%s with the body %s names its method only if curl would use another", (method, body, command) => {
  expect(curlCommand({ method, url: "u", headers: {}, body })).toBe(command);
});

test.each(Object.entries(attemptMessages))(
  "in %s, a template's comments are plain words that name its blanks",
  (_, { curl }) => {
    const body = '"[masked] ***"';
    const command = curlTemplate({ url: "https://example.com/***", headers: { token: "[masked]" }, body }, curl.notes);
    expect(run(command)).toEqual({ url: "https://example.com/FILL_IN", header: "token: FILL_IN", body });
    expect(command).toMatch(/^(# [\p{L}\d_ ,.]+\n)+curl /u);
    expect(command.split("\n")[0]).toContain("FILL_IN");
    expect(curlTemplate({ url: "https://example.com/", headers: {}, body }, curl.notes)).not.toContain("FILL_IN");
  },
);
