import fc from "fast-check";
import { expect, test } from "vitest";
import { parseEndpointUrl } from "./endpoint-url";

test.each([
  [" HTTP://127.0.0.1:8080/AbC?x=1 ", "http://127.0.0.1:8080/AbC?x=1", null],
  ["https://user:p%40ss@Receiver.test:443/a#part", "https://receiver.test/a", "user:p@ss"],
  ["https://token@receiver.test", "https://receiver.test/", "token:"],
  ["https://u:100%@receiver.test", "https://receiver.test/", "u:100%"],
  ["https://ñandú.test/año nuevo", "https://xn--and-6ma2c.test/a%C3%B1o%20nuevo", null],
])("reads %j", (text, url, credentials) => expect(parseEndpointUrl(text)).toEqual({ url, credentials }));

test.each([
  "",
  "receiver.test",
  "ftp://receiver.test",
  "https:receiver.test",
  "https:///path",
  "https://receiver.test:0",
  "https://receiver.test:99999",
  "https://receiver.test/a\r\nb",
  "https://receiver.test/\0",
  "https://receiver.test/\ud800",
  "https://a%3Ab:c@receiver.test",
  "https://a:%00@receiver.test",
])("refuses %j", (text) => expect(parseEndpointUrl(text)).toBeNull());

test("a parsed URL parses to itself", () => {
  fc.assert(
    fc.property(fc.webUrl({ withFragments: true, withQueryParameters: true }), (text) => {
      const url = parseEndpointUrl(text)?.url ?? "";
      expect(parseEndpointUrl(url)).toEqual({ url, credentials: null });
    }),
    { seed: 1 },
  );
});
