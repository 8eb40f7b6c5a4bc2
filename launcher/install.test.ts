import { expect, test } from "vitest";
import { satisfiesLockfile } from "./install.mjs";

const pg = { version: "8.0.0", integrity: "sha512-a" };
const wanted = { "": {}, "node_modules/pg": pg, "node_modules/fsevents": { version: "2.0.0", optional: true } };

test("another platform's optional packages and extra ones call for no install", () => {
  expect(satisfiesLockfile(wanted, { "node_modules/pg": pg, "node_modules/extra": pg })).toBe(true);
});

test("a missing or different package calls for an install", () => {
  expect(satisfiesLockfile(wanted, {})).toBe(false);
  expect(satisfiesLockfile(wanted, { "node_modules/pg": { ...pg, version: "7.0.0" } })).toBe(false);
  expect(satisfiesLockfile(wanted, { "node_modules/pg": { ...pg, integrity: "sha512-b" } })).toBe(false);
});
