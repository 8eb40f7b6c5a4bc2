import { hash } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { echoesOf, maskEchoes } from "./masking";
import { holdsUrlMask, maskUrl, urlSecrets } from "./url-secrets";

const UUID = "3f2b8c1e-9d4a-4e6f-b1a7-5c0d2e8f9a31";

test.each([
  ["Slack", "/services/T0/B0/q7ZkP2mXv9RtL4cWb8NyH3sD", "/services/T0/B0/***"],
  ["Slack, by chance in words", "/services/T0/B0/abcdEfghIjklMnopQrstUvwx", "/services/T0/B0/***"],
  ["Discord", "/api/webhooks/112233445566778899/x_Zk-P2mXv9RtL4c-Wb8NyH3sD/slack", "/api/webhooks/***/***/slack"],
  [
    "Teams",
    `/webhookb2/${UUID}@${UUID}/IncomingWebhook/9f86d081884c7d659a2feaa0c55ad015/${UUID}`,
    "/webhookb2/***/IncomingWebhook/***/***",
  ],
  ["Power Automate", "/invoke?api-version=1&sp=%2Frun&sig=a-B_c", "/invoke?api-version=***&sp=***&sig=***"],
  ["Zapier", "/hooks/catch/1234567/bodura/", "/hooks/catch/1234567/***/"],
  ["Make", "/kqoarmvuelxnbiwtsyzapdocehufijag", "/***"],
  ["Telegram", "/bot123456789:AAHk2P-mXv9RtL4cWb8NyH3sD/sendMessage?chat_id=7", "/***/sendMessage?chat_id=***"],
  ["Apps Script", "/macros/s/AKfycbx7Zk_P2mXv9RtL4cWb8NyH3sD/exec", "/macros/s/***/exec"],
  ["a UUID", `/webhook/${UUID}`, "/webhook/***"],
  ["a key in groups", "/in/ab12-cd34-ef56", "/in/***"],
  ["a token with a prefix", "/hook/token=q7ZkP2mXv9Rt;v=1", "/hook/***"],
  ["a token alone in the query", "/hook?opensesame&cTdaa1AybVh2OQ==", "/hook?***&***"],
  ["values that are empty, repeated or padded", "/hook?a=&b=1&b=YQ==", "/hook?a=&b=***&b=***"],
])("masks %s", (_shape, path, masked) => {
  expect(maskUrl(`https://example.com${path}`)).toBe(`https://example.com${masked}`);
  expect(maskUrl(path)).toBe(masked);
});

test.each([
  "/",
  "/webhooks/v2/invoice-payment-succeeded",
  "/api/v1/customers/1234567/subscription_notifications.php",
  "/hooks/onInvoicePaymentSucceeded",
  "/wc-api/WC_Gateway_Paypal/PayPalIPN",
  "/k8s-events/2026-01-15/oauth2-callback",
  "/facturaci%C3%B3n/%E8%AB%8B%E6%B1%82%E6%9B%B8",
])("leaves %s readable", (path) => {
  const url = `https://a1b2c3d4e5.example.com:8443${path}`;
  expect(maskUrl(url)).toBe(url);
  expect(urlSecrets(url)).toEqual([]);
  expect(holdsUrlMask(url)).toBe(false);
});

test("a plain value is a secret only beside its name, or under a name that says so", () => {
  expect(urlSecrets("https://example.com/?format=json&key=sesame")).toEqual(["format=json", "key=sesame", "sesame"]);
});

test("a mask is recognised after a client has percent-encoded it", () => {
  expect(holdsUrlMask("https://example.com/hook?sig=%2A%2a%2A")).toBe(true);
});

test("a random token is in neither the masked URL nor a masked echo, however that is escaped", () => {
  const tokens = fc
    .tuple(fc.nat(), fc.constantFrom("hex", "base64", "base64url"), fc.integer({ min: 24, max: 43 }))
    .map(([seed, encoding, length]) => hash("sha256", String(seed), encoding).slice(0, length));
  const places = fc.constantFrom("/hook/@", "/@/events", "/hook?a=1&t=@", "/hook?@");
  fc.assert(
    fc.property(tokens, places, (token, place) => {
      const url = `https://example.com${place.replace("@", encodeURIComponent(token))}`;
      expect(maskUrl(url)).toBe(`https://example.com${place.replace("@", "***").replace("a=1", "a=***")}`);
      for (const echo of [url, decodeURIComponent(url), encodeURIComponent(url), url.toLowerCase()]) {
        const masked = maskEchoes(echo, echoesOf(urlSecrets(url)));
        expect(masked.toLowerCase()).not.toContain(token.toLowerCase().match(/[a-z\d]{6,}/)?.[0]);
      }
    }),
    { seed: 1, numRuns: 500 },
  );
});

test("any masked URL is still a URL of its origin, shows that it is masked, and masks to itself", () => {
  fc.assert(
    fc.property(fc.webUrl({ withQueryParameters: true, size: "medium" }), (text) => {
      const { href, origin } = new URL(text);
      const masked = maskUrl(href);
      expect(new URL(masked)).toMatchObject({ href: masked, origin });
      expect(maskUrl(masked)).toBe(masked);
      expect(masked === href || holdsUrlMask(masked)).toBe(true);
    }),
    { seed: 1, numRuns: 500 },
  );
});
