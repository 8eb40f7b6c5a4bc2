import { expect, test } from "vitest";
import { assertSupportedServer } from "./supported-server";

test("PostgreSQL 15 is the oldest that is accepted", () => {
  const facts = { encoding: "UTF8" };
  expect(() => assertSupportedServer({ major: 15, ...facts })).not.toThrow();
  expect(() => assertSupportedServer({ major: 14, ...facts })).toThrow(/15 or later, and this server runs 14/);
});
