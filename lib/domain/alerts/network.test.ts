import { expect, test } from "vitest";
import { seemsCutOff, type LastRequest } from "./network";

const tenants = (count: number, name: string, at: number, answered: boolean): LastRequest[] =>
  Array.from({ length: count }, (_, index) => ({ tenantId: `${name}${index}`, at, answered }));
const silent = (count: number, at: number) => tenants(count, `silent at ${at} `, at, false);
const answering = (count: number, at: number) => tenants(count, "answering", at, true);

test.each<[string, LastRequest[], boolean]>([
  ["no request", [], false],
  ["a few silent tenants", silent(4, 10), false],
  ["one tenant's many endpoints", silent(50, 10).map((request) => ({ ...request, tenantId: "one" })), false],
  ["silence, though many answered before it", [...answering(100, 9), ...silent(5, 10)], true],
  ["the same after an old timeout", [...silent(1, 1), ...answering(100, 9), ...silent(5, 10)], true],
  ["silence, but for a receiver on our own network", [...silent(50, 10), ...answering(1, 11)], true],
  ["silence, while as many others answer", [...silent(5, 10), ...answering(5, 11)], false],
])("%s", (_name, requests, cutOff) => {
  expect(seemsCutOff(requests)).toBe(cutOff);
});
