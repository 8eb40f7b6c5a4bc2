import fc from "fast-check";
import { expect, test } from "vitest";
import {
  ENDPOINTS,
  EVENTS,
  invalid,
  newKey,
  newTenant,
  POLICIES,
  publishMany,
  refusal,
  useInstallation,
} from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const { url } = await app.receiver();
const tenant_id = "acme";
for (let n = 0; n < 2; n += 1) {
  await app.endpoint(url, { tenant_id });
  await newKey(app, "read", newTenant());
}
const [event] = await publishMany(app, tenant_id, 2);
await app.api.ok("POST", "/v1/event-types", { name: "invoice.sent" });

const strangeValue = fc.oneof(
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom("", "\0", "\ud800", "0000-01-01T00:00:00Z", "9999-12-30T23:59:59Z", 2 ** 31, -1, 0.5),
);

/** The cursor with one of its values replaced, so that the damage gets past its decoding. */
function withValueReplaced(cursor: string, index: number, replacement: unknown): string {
  const decoded: unknown[] = JSON.parse(Buffer.from(cursor, "base64url").toString());
  let countdown = index % decoded.flat().length;
  const text = JSON.stringify(decoded, (_key, item) =>
    !Array.isArray(item) && countdown-- === 0 ? replacement : item,
  );
  return Buffer.from(text).toString("base64url");
}

test.each([
  EVENTS,
  `${EVENTS}/{id}/attempts`,
  "/v1/deliveries",
  ENDPOINTS,
  POLICIES,
  "/v1/tenants",
  "/v1/api-keys",
  "/v1/audit-log",
  "/v1/event-types",
  `${EVENTS}?tenant_id=${tenant_id}&q=n`,
])("a damaged cursor of %s gives a page or a 422 naming it", async (route) => {
  const path = `${route.replace("{id}", event.id)}${route.includes("?") ? "&" : "?"}limit=1`;
  const cursor: string = (await app.api.ok("GET", path)).next_cursor;
  const damaged = fc.oneof(
    fc.nat(cursor.length).map((length) => cursor.slice(0, length)),
    fc.string({ unit: "binary" }),
    { weight: 4, arbitrary: fc.tuple(fc.nat(), strangeValue).map((edit) => withValueReplaced(cursor, ...edit)) },
  );
  await fc.assert(
    fc.asyncProperty(damaged, async (text) => {
      const answer = await app.api.send("GET", `${path}&cursor=${encodeURIComponent(text)}`);
      if (answer.status === 200) expect(answer.body.data).toBeInstanceOf(Array);
      else expect(refusal(answer)).toEqual(invalid("cursor"));
    }),
    { seed: 1, numRuns: 40 },
  );
});
