import fc from "fast-check";
import { expect, test } from "vitest";
import { hasUnencodedCredentials, parseEndpointUrl } from "./endpoint-url";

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

test.each([
  "https://u:12#w9Zx@host/h",
  "https://u:12/w9Zx@host/h",
  "https://u:12?w9Zx@host",
  "https://u:12\\w9Zx@host/h",
  "https://u:12?w9=Zx@receiver.test/h",
  "https://u:12/@receiver.test/h",
  "https://u:p@ss/word@receiver.test/h",
  "https://first.last:12#w9Zx@receiver.test:8443/h",
  "https://first.last:/w9Zx@receiver.test/h",
  "https://first.last:word/9@receiver.test/h",
  "https://john.doe:12/w9Zx@receiver.test/h",
  "https://u:12?w9=Zx@receiver.test",
  "https://dG9r/ZW4=@receiver.test/h",
  "https://12345:67/89@[2001:db8::1]/h",
])("%s has credentials that are not encoded", (text) => expect(hasUnencodedCredentials(text)).toBe(true));

test.each([
  "https://host/@team/hook",
  "https://host:8080/hook?email=a@b.c",
  "https://host?email=a@b.c",
  "https://host/hook?email=a@b.c&to=@team",
  "https://u:p@ss@receiver.test/@team",
  "https://u:12%23w9Zx@host/h",
  "https://receiver.test:8443/users/a@b.c/hook",
  "https://receiver.test/webhookb2/1f-2e@3d-4c/IncomingWebhook/5b",
  "https://receiver.test/hook?next=https://u:p@other.test/a#part",
  "http://localhost:3000/users/a@b.c",
  "http://[::1]:3000/users/a@b.c",
])("%s means what it says", (text) => expect(hasUnencodedCredentials(text)).toBe(false));

test("a password is read whole, or noticed", () => {
  const password = fc.stringMatching(/^\d{0,3}[a-z\d#/?\\@:!]{1,8}$/);
  fc.assert(
    fc.property(password, (typed) => {
      const text = `https://user:${typed}@receiver.test/hook`;
      if (hasUnencodedCredentials(text)) expect(typed).toMatch(/[#/?\\]/);
      else expect(parseEndpointUrl(text)).toEqual({ url: "https://receiver.test/hook", credentials: `user:${typed}` });
    }),
    { seed: 1, numRuns: 2000 },
  );
});
