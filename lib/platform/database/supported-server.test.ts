import { expect, test } from "vitest";
import { assertSupportedServer } from "./supported-server";

test("PostgreSQL 15 is the oldest that is accepted", () => {
  expect(() => assertSupportedServer({ major: 15, encoding: "UTF8" })).not.toThrow();
  expect(() => assertSupportedServer({ major: 14, encoding: "UTF8" })).toThrow(/15 or later, and this server runs 14/);
});
