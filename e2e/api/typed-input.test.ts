import { expect, test } from "vitest";
import {
  ENDPOINTS,
  EVENTS,
  idsOf,
  invalid,
  newTenant,
  refusal,
  sampleEvent,
  useInstallation,
} from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });

test("bodies, queries and Svix's API read the same spellings of a time", async () => {
  const tenant = newTenant();
  const event = await app.publish(tenant, { occurred_at: "2020-12-01 10:00:00 -0500" });
  expect(event.occurred_at).toBe("2020-12-01T15:00:00.000Z");
  const [from, to] = ["2020-12-01T14:59Z", "2020-12-01 15:00:01 UTC"].map(encodeURIComponent);
  expect(idsOf(await app.api.all(`${EVENTS}?since=${from}&until=${to}`))).toEqual([event.id]);
  const messages = await app.api.ok("GET", `/api/v1/app/${tenant}/msg?after=${from}&before=${to}`);
  expect(idsOf(messages.data)).toEqual([event.id]);
});

test.each([
  ["2020-12-01 10:00:00", /no zone is ambiguous/],
  ["2020-12-01 10:00:00 CST", /abbreviation/],
  ["2020-11-01 01:30:00 America/New_York", /skips or repeats/],
])("the refusal of %s names its cause", async (occurred_at, cause) => {
  const answer = await app.api.send("POST", EVENTS, sampleEvent(newTenant(), { occurred_at }));
  expect(refusal(answer)).toEqual(invalid("occurred_at"));
  expect(answer.body.errors[0].message).toMatch(cause);
});

test.each(["https://u:12#w9Zx@host/h", "https://u:pass/w9Zx@host/h"])("%s is refused without an echo", async (url) => {
  const { id, tenant_id } = await app.endpoint("https://receiver.test/@team/hook?email=a@b.c");
  for (const answer of [
    await app.api.send("POST", ENDPOINTS, { tenant_id, url }),
    await app.api.send("PATCH", `${ENDPOINTS}/${id}`, { url }),
    await app.api.send("POST", `/api/v1/app/${tenant_id}/endpoint`, { url }),
  ]) {
    expect(answer.status).toBe(422);
    expect(answer.text).toContain("Percent-encode the password");
    expect(answer.text + app.logs.join()).not.toContain("w9Zx");
  }
});
