import { readFile } from "node:fs/promises";
import type { Page } from "@playwright/test";
import type { Json } from "@/e2e/support/api-client";
import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";

async function openPanel(page: Page, event: Json) {
  await page.goto(`/deliveries?delivery=${event.deliveries[0].id}`);
  return page.getByRole("dialog");
}

const payloadOf = (page: Page) => page.getByRole("region", { name: "Payload" });

test("the panel explains each attempt, and tells waiting for a slot from waiting to retry", async ({
  dashboard: page,
  site,
}) => {
  await site.api.ok("POST", "/v1/delivery-policies", {
    name: "twice-then-wait",
    retry: { delays_seconds: [0.05, 3600] },
  });
  const { receiver } = await site.endpoint(
    (_, response) => response.writeHead(401, { "x-request-id": "req-7" }).end("bad signature"),
    { policy: "twice-then-wait", headers: { "X-Api-Key": "a-private-value" } },
  );
  const event = await site.publish("invoice.paid");
  const panel = await openPanel(page, event);
  await expect(panel).toContainText("No request has left yet");
  await expect(panel.getByRole("listitem")).toHaveText([/Attempt 1.*Waiting for a slot/]);

  await site.startWorker();
  await expect(panel.getByRole("listitem")).toHaveText([
    /Attempt 3.*Scheduled.*in \d+ min/,
    /Attempt 2.*Failed.*401/,
    /Attempt 1.*Failed.*401/,
  ]);
  const latest = panel.getByRole("listitem").nth(1);
  await expect(latest).toContainText(/secret/);
  await expect(latest.getByRole("tabpanel")).toContainText(/x-request-id: req-7.*bad signature/s);
  await latest.getByRole("tab", { name: "Request" }).click();
  await expect(latest.getByRole("tabpanel")).toContainText(
    `webhook-signature: ${receiver.requests[1]?.headers["webhook-signature"]}`,
  );
  await expect(latest.getByRole("tabpanel")).toContainText("x-api-key: [masked]");
  await expectAccessible(page);

  await panel.getByRole("button", { name: "Copy summary" }).click();
  const summary = await readClipboard(page);
  expect(summary).toContain(`Event: ${event.id} (invoice.paid)`);
  expect(summary).toMatch(/^Status: Retrying.*Attempts: 2.*Last response: 401.*Next retry: .* UTC.*Diagnosis: /s);
  await panel.getByRole("button", { name: "Copy link" }).click();
  expect(await readClipboard(page)).toBe(page.url());
});

test("a payload is shown byte for byte, and indented with every digit kept", async ({ dashboard: page, site }) => {
  await site.endpoint();
  const payloads = {
    '{"z":1, "10":2,"n":1152921506151679042,"f":1.0}':
      '{\n  "z": 1,\n  "10": 2,\n  "n": 1152921506151679042,\n  "f": 1.0\n}',
    '{"a":"\\u0000","b":"\\ud800",\r\n\t"c":"ñ🙂"}': '{\n  "a": "\\u0000",\n  "b": "\\ud800",\n  "c": "ñ🙂"\n}',
  };
  for (const [payload, indented] of Object.entries(payloads)) {
    await openPanel(page, await site.publish("invoice.paid", { payload }));
    expect(await payloadOf(page).locator("pre").textContent()).toBe(indented);
    await payloadOf(page).getByRole("tab", { name: "Raw" }).click();
    expect(await payloadOf(page).getByRole("tabpanel", { name: "Raw" }).locator("pre").textContent()).toBe(payload);
    await payloadOf(page).getByRole("button", { name: "Copy the exact bytes" }).click();
    expect(await readClipboard(page)).toBe(payload);
  }
});

test("a payload of 10 MiB is drawn a portion at a time, and downloads whole", async ({ dashboard: page, site }) => {
  await site.endpoint();
  const payload = `[${'{"n":1152921506151679042},'.repeat(403_000)}0]`;
  await openPanel(page, await site.publish("catalogue.exported", { payload }));
  await expect(payloadOf(page)).toContainText("of 10,478,003 characters");
  const drawn = async () => ((await payloadOf(page).locator("pre").textContent()) ?? "").length;
  const atFirst = await drawn();
  expect(atFirst).toBeLessThan(25_000);
  await payloadOf(page).getByRole("button", { name: "Show more" }).click();
  await expect.poll(drawn).toBeGreaterThan(atFirst);

  const download = page.waitForEvent("download");
  await payloadOf(page).getByRole("button", { name: "Download" }).click();
  expect((await readFile(await (await download).path(), "utf8")) === payload).toBe(true);
});

test("markup in a name, a payload or a response stays text", async ({ dashboard: page, site }) => {
  const markup = "<b id=injected>bold</b>";
  await site.startWorker();
  await site.api.ok("PUT", "/v1/tenants/acme", { name: markup });
  await site.endpoint((_, response) => response.writeHead(500, { "x-note": markup }).end(markup));
  const panel = await openPanel(page, await site.publish("invoice.paid", { payload: JSON.stringify({ markup }) }));
  await expect(panel.getByRole("definition").first()).toHaveText(markup);
  await expect(panel.getByRole("tabpanel", { name: "Response" })).toContainText(`x-note: ${markup}`);
  await expect(payloadOf(page)).toContainText(markup);
  await expect(page.locator("#injected")).toHaveCount(0);
});
