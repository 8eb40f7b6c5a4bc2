import fc from "fast-check";
import { expect, test } from "vitest";
import { describeIssues } from "@/lib/i18n/describe-issues";
import { attemptErrorSchema, deliveryFiltersSchema, deliveryStatusSchema } from "./deliveries";

const some = <Value>(value: fc.Arbitrary<Value>) => fc.array(value, { minLength: 1, maxLength: 4 });

const filters = fc.record(
  {
    status: some(fc.constantFrom(...deliveryStatusSchema.options)),
    error: some(fc.constantFrom(...attemptErrorSchema.options)),
    response_status: some(fc.oneof(fc.integer({ min: 100, max: 999 }), fc.constantFrom("2xx", "5xx"))),
    type: some(fc.constantFrom("invoice.paid", "Order Created")),
    unresolved: fc.boolean(),
    since: fc.date({ min: new Date(0), max: new Date("2100-01-01Z"), noInvalidDate: true }),
  },
  { requiredKeys: [] },
);

test("filters mean the same as text, as JSON, and once they have been stored", () => {
  const asText = (value: unknown) => (value instanceof Date ? value.toISOString() : String(value));
  fc.assert(
    fc.property(filters, (meant) => {
      const text = Object.fromEntries(Object.entries(meant).map(([name, value]) => [name, asText(value)]));
      const parsed = deliveryFiltersSchema.parse(text);
      expect(parsed).toEqual(meant);
      expect(deliveryFiltersSchema.parse(JSON.parse(JSON.stringify(parsed)))).toEqual(meant);
    }),
    { seed: 1 },
  );
});

test("a comma stays in a tenant's id, and null or an empty search is no filter", () => {
  const given = { tenant_id: "Acme, Inc.", response_status: 503, endpoint_id: null, q: "" };
  expect(deliveryFiltersSchema.parse(given)).toEqual({ tenant_id: ["Acme, Inc."], response_status: [503] });
});

test.each([
  [{ status: "failed,lost" }, "status", /delivered/],
  [{ status: ["failed", "lost"] }, "status[1]", /delivered/],
  [{ endpoint_id: [] }, "endpoint_id", /at least/],
  [{ endpoint_id: "ep_1," }, "endpoint_id", /blank/],
  [{ ids: "a,".repeat(5000) + "a" }, "ids", /at most/],
  [{ response_status: "5x" }, "response_status", /5xx/],
  [{ response_status: 99 }, "response_status", /100/],
  [{ unresolved: [true] }, "unresolved", /true/],
  [{ type: 5 }, "type", /text/],
])("a bad filter is refused by name: %#", (given, field, message) => {
  const { error } = deliveryFiltersSchema.safeParse(given, { reportInput: true });
  expect(describeIssues("en", error?.issues ?? [])).toEqual([{ field, message: expect.stringMatching(message) }]);
});
