import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { packHeaders, unpackHeaders } from "./packed-headers";

const RELEASED_CODES = 230;
const phrases = Array.from({ length: RELEASED_CODES }, (_, place) => unpackHeaders(String.fromCharCode(0x100 + place)));

test("the characters of stored rows keep their meanings", () => {
  expect(hash("sha256", phrases.join("\n"))).toBe("3a29bb29da7ab1544b6d40309d350e7c392e9a6f3492ec09b2cbd9658bab52c2");
});

test("a known line takes one character, and so does a known name", () => {
  const packed = packHeaders("content-type: application/json; charset=utf-8\nserver: own\nx-own: server: nginx");
  expect(packed).toMatch(/^.\n.own\nx-own: server: nginx$/);
});

test("any lines come back exactly, packed or not", () => {
  const latin1 = fc.string({ unit: fc.integer({ min: 0, max: 0xff }).map((code) => String.fromCharCode(code)) });
  const phrase = fc.constantFrom(...phrases);
  const cut = fc.tuple(phrase, fc.nat(60)).map(([text, length]) => text.slice(0, length));
  const line = fc.array(fc.oneof(phrase, cut, latin1), { maxLength: 3 }).map((parts) => parts.join(""));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const text = lines.join("\n");
      expect(unpackHeaders(packHeaders(text))).toBe(text);
      expect(unpackHeaders(text)).toBe(text);
    }),
    { seed: 1, numRuns: 500 },
  );
});
