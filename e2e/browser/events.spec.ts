import { expect, expectAccessible, test } from "./support/fixtures";

const MARKUP = "<b id=injected>bold</b>";

test("an event is published by hand, explains each endpoint, is replayed to one, and is erased", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(422, 410);
  await site.startWorker();
  await page.goto("/events");
  await expect(page.getByRole("heading", { name: "No events yet" })).toBeVisible();
  await site.publish("nobody.listens", { tenant: "lonely" });
  await expect(page.getByRole("row").filter({ hasText: "nobody.listens" })).toContainText("No endpoint");
  const taker = await site.endpoint(200, { event_types: ["invoice.*"], description: MARKUP });
  const byType = await site.endpoint(200, { event_types: ["order.*"] });
  await site.endpoint(200, { channels: ["north"] });

  await page.getByRole("button", { name: "Publish" }).click();
  const form = page.getByRole("dialog", { name: "Publish an event" });
  const submit = () => form.getByRole("button", { name: "Publish" }).click();
  await form.getByLabel("Tenant", { exact: true }).fill("acme");
  await form.getByLabel("Event type").fill("invoice, paid");
  await form.getByLabel("Payload").fill('{\n  "a": 1\n  "b": 2\n}');
  await submit();
  await expect(form.getByLabel("Payload")).toHaveAccessibleDescription(/line 3, column 3/);
  await expectAccessible(page);
  const payload = `{"z": 1.0,\n "10": 1152921506151679042, "note": "${MARKUP}"}`;
  await form.getByLabel("Payload").fill(payload);
  await submit();
  await expect(form.getByLabel("Event type")).toHaveAttribute("aria-invalid", "true");
  await form.getByLabel("Event type").fill("invoice.paid");
  await form.getByLabel("Channels").fill("south, east");
  await submit();
  expect((await taker.receiver.waitForRequests(1))[0]?.body.toString()).toBe(payload);

  const panel = page.getByRole("dialog", { name: "invoice.paid" });
  await expect(panel).toContainText("south, east");
  await site.endpoint();
  await page.reload();
  const endpoints = panel.getByRole("listitem");
  await expect(endpoints).toContainText([
    /<b id.*Delivered/,
    /only these types: order\.\*/,
    /channels: north/,
    /created after/,
  ]);
  await expectAccessible(page);
  await endpoints.nth(1).getByRole("button", { name: "Replay anyway" }).click();
  const replay = page.getByRole("dialog", { name: "Replay this event" });
  await replay.getByLabel("Reason").fill("Wanted there too");
  await replay.getByRole("checkbox").check();
  await replay.getByRole("button", { name: "Replay" }).click();
  await replay.getByRole("button", { name: "Done" }).click();
  await expect(endpoints.nth(1)).toContainText("Delivered");
  expect(byType.receiver.requests.map((request) => request.body.toString())).toEqual([payload]);

  await page.getByLabel("Find by id or payload").fill("1152921506151679042");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["invoice.paid"]);
  await expect(panel.getByRole("region", { name: "Payload" })).toContainText(MARKUP);
  await expect(page.locator("#injected")).toHaveCount(0);

  await panel.getByRole("button", { name: "Erase payload" }).click();
  const erase = page.getByRole("dialog", { name: "Erase this payload?" });
  await erase.getByRole("button", { name: "Erase payload" }).click();
  await expect(erase.getByLabel("Reason")).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);
  await erase.getByLabel("Reason").fill("A privacy request");
  await erase.getByRole("button", { name: "Erase payload" }).click();
  await expect(panel).toContainText("This payload was erased.");
  await expect(panel).not.toContainText("1152921506151679042");
  const { data } = await site.api.ok("GET", "/v1/audit-log?action=event.payload_erased");
  expect(data).toMatchObject([{ reason: "A privacy request" }]);
});

test("an admin describes an event type, whose example keeps its bytes, and a tenant reads it", async ({
  dashboard: page,
  openPortal,
  site,
  expectRefusals,
}) => {
  expectRefusals(409);
  await page.goto("/event-types");
  await expect(page.getByRole("heading", { name: "No event types yet" })).toBeVisible();
  await site.api.ok("POST", "/v1/event-types", { name: "order.created" });
  const example = '{"z": 1.0,\n "10": 1152921506151679042}';
  await page.getByRole("button", { name: "New event type" }).click();
  const form = page.getByRole("dialog", { name: /New event type|Edit/ });
  const save = () => form.getByRole("button", { name: "Save" }).click();
  await form.getByLabel("Name").fill("order.created");
  await form.getByLabel("Example").fill(example);
  await form.getByLabel("Schema").fill('"object"');
  await save();
  await expect(form.getByLabel("Schema")).toHaveAccessibleDescription("Must be a JSON object or array.");
  await form.getByLabel("Schema").fill('{"type": "object"}');
  await save();
  await expect(form.getByLabel("Name")).toHaveAccessibleDescription(/in the catalogue already/);
  await expectAccessible(page);
  await form.getByLabel("Name").fill("invoice/paid");
  await save();

  const panel = page.getByRole("dialog", { name: "invoice/paid", exact: true });
  await panel.getByRole("button", { name: "Edit" }).click();
  await expect(form.getByLabel("Example")).toHaveValue(example);
  await form.getByLabel("Description").fill(MARKUP);
  await save();
  await expect(panel).toContainText(MARKUP);
  await expectAccessible(page);
  await page.getByRole("link", { name: "order.created" }).click();
  await page.getByRole("dialog", { name: "order.created" }).getByRole("button", { name: "Delete" }).click();
  await page.getByRole("dialog", { name: "Delete order.created?" }).getByRole("button", { name: "Delete" }).click();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["invoice/paid"]);

  await site.publish("only.published");
  await site.publish("anothers.type", { tenant: "other" });
  await openPortal();
  await page.getByRole("navigation").getByRole("link", { name: "Event types" }).click();
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["invoice/paid", "only.published"]);
  await page.getByRole("link", { name: "invoice/paid" }).click();
  await panel.getByRole("region", { name: "Example" }).getByRole("tab", { name: "Raw" }).click();
  expect(await panel.getByRole("tabpanel", { name: "Raw" }).locator("pre").textContent()).toBe(example);
  await expect(page.getByRole("button", { name: /^(Edit|Delete|New event type)$/ })).toHaveCount(0);
  await expect(page.locator("#injected")).toHaveCount(0);
});
