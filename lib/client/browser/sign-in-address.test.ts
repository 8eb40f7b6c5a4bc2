import { expect, test } from "vitest";
import { addressAfterSignIn, signInAddress } from "./sign-in-address";

const origin = "https://chasqui.example.com";

test("signing in leads back to the page that was asked for", () => {
  const asked = new URL("/deliveries?type=a%26b&status=failed", origin);
  expect(addressAfterSignIn(new URL(signInAddress(asked), origin))).toBe(asked.href);
});

test.each([
  "https://example.org/",
  "//example.org",
  "/\\example.org",
  "/\t/example.org",
  "javascript:0",
  `${origin}.example.org/`,
  "http://",
])("next=%j does not leave the site", (next) =>
  expect(addressAfterSignIn({ origin, search: `?${new URLSearchParams({ next })}` })).toBe("/"),
);
