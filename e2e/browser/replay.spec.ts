import type { Page } from "@playwright/test";
import type { Json } from "@/e2e/support/api-client";
import { expect, expectAccessible, test } from "./support/fixtures";
import type { Site } from "./support/site";

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const replayDialog = (page: Page) => page.getByRole("dialog", { name: "Replay this event" });

/** An endpoint with a tenant and a policy of its own, all of one name. */
async function endpointOn(site: Site, name: string, policy: object, status = 200) {
  await site.api.ok("POST", "/v1/delivery-policies", { name, ...policy });
  return site.endpoint(status, { tenant_id: name, policy: name });
}

test("support goes from a customer's name and an invoice number to a replay, and to its audit entry", async ({
  operator,
  signInAs,
  site,
  expectRefusals,
}) => {
  expectRefusals(422);
  let status = 401;
  await site.api.ok("PUT", "/v1/tenants/t-17", { name: "Corner Shop" });
  await site.api.ok("POST", "/v1/delivery-policies", { name: "once", retry: { delays_seconds: [] } });
  const { id, receiver } = await site.endpoint((_, response) => response.writeHead(status).end(), {
    tenant_id: "t-17",
    policy: "once",
  });
  await site.endpoint();
  const event = await site.publish("invoice.paid", { tenant: "t-17", payload: '{"invoice": "F-1042"}' });
  await site.publish("invoice.voided", { tenant: "t-17", payload: '{"invoice": "F-1043"}' });
  await site.publish("invoice.sent", { payload: '{"invoice": "F-1042"}' });
  await site.startWorker();

  const page = await signInAs("support");
  await page.goto("/deliveries");
  await page.getByLabel("Find by id or payload").fill("F-1042");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("table").getByRole("link")).toHaveText(["invoice.sent", "invoice.paid"]);
  await button(page, "Tenant").click();
  await page.getByLabel("Name or id").fill("corner");
  await expectAccessible(page);
  await page.getByRole("button", { name: "Corner Shop" }).click();
  const rows = page.getByRole("table").getByRole("link");
  await expect(rows).toHaveText(["invoice.paid"]);
  await rows.click();
  const panel = page.getByRole("dialog", { name: "invoice.paid" });
  await expect(panel).toContainText("Every attempt that the policy allows was used.");
  await expect(panel).toContainText("Check that it has the current secret");
  await expect(panel.getByRole("link", { name: id })).toHaveAttribute("href", `/endpoints/${id}`);
  await expect(panel.getByRole("link", { name: event.id })).toHaveAttribute("href", `/events?event=${event.id}`);

  await receiver.waitForRequests(2);
  await site.stopWorkers();
  status = 200;
  await button(page, "Replay").click();
  const dialog = replayDialog(page);
  for (const text of [`${receiver.url}/webhooks`, "401", "must deduplicate", "The tenant sees it"])
    await expect(dialog).toContainText(text);
  await dialog.getByLabel("Reason").fill("  ");
  await dialog.getByRole("button", { name: "Replay" }).click();
  await expect(dialog.getByLabel("Reason")).toHaveAttribute("aria-invalid", "true");
  await expectAccessible(page);
  const reason = "<b id=injected>Secret fixed</b>";
  await dialog.getByLabel("Reason").fill(reason);
  await dialog.getByRole("button", { name: "Replay" }).dblclick();
  await expect(dialog.getByRole("status")).toContainText("Queued");
  await site.startWorker();
  await expect(dialog.getByRole("status")).toContainText("Delivered");
  await expectAccessible(page);
  const { data } = await site.api.ok("GET", `/v1/deliveries?event_id=${event.id}`);
  expect(data.map((delivery: Json) => delivery.trigger)).toEqual(["replay", "automatic"]);
  expect(receiver.requests.slice(2).map((request) => request.headers["webhook-id"])).toEqual([event.id]);

  await dialog.getByRole("link", { name: "Open the new delivery" }).click();
  await expect(panel).toContainText(`Replayed byThe supportReason${reason}`);
  await page.getByLabel("Find by id or payload").fill(data[0].replay.id);
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL((url) => url.searchParams.get("replay_id") === data[0].replay.id);
  await expect(rows).toHaveCount(1);

  await page.getByRole("link", { name: "Settings" }).click();
  const entry = page.getByRole("row").filter({ hasText: "The support replayed an event of type invoice.paid" });
  await expect(entry).toContainText(reason);
  await expect(entry).not.toContainText(operator.name);
  await expect(page.locator("#injected")).toHaveCount(0);
});

test("each refusal is explained on the button before anyone clicks it", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(404, 410);
  await site.startWorker();
  const publish = (tenant: string) => site.publish("invoice.paid", { tenant });
  const open = (event: Json) => page.goto(`/deliveries?delivery=${event.deliveries[0].id}`);
  const statusOf = async (event: Json) => (await site.api.ok("GET", `/v1/deliveries/${event.deliveries[0].id}`)).status;
  async function expectRefusal(label: string | RegExp, why: RegExp) {
    await expect(button(page, label)).toBeDisabled();
    await expect(button(page, label)).toHaveAccessibleDescription(why);
    await button(page, label).press("Enter");
    await expect(replayDialog(page)).toBeHidden();
  }

  await endpointOn(site, "old", { replay_window_days: 0 });
  await open(await publish("old"));
  await expectRefusal("Cannot replay: event too old", /more than 0 days ago/);
  await expectAccessible(page);

  const endpoint = await endpointOn(site, "paused", { replay_cooldown_seconds: 50 });
  const route = `/v1/webhook-endpoints/${endpoint.id}`;
  await site.api.ok("POST", `${route}/deactivate`, {});
  const skipped = await publish("paused");
  await open(skipped);
  await expectRefusal("Cannot replay: endpoint inactive", /Activate it first/);
  await site.api.ok("POST", `${route}/activate`, {});
  await button(page, "Replay anyway").click();
  const dialog = replayDialog(page);
  await dialog.getByLabel("Reason").fill("They asked for it");
  await dialog.getByRole("button", { name: "Replay" }).click();
  await expect(dialog.getByRole("alert")).toContainText("Tick the box");
  expect(endpoint.receiver.requests).toEqual([]);
  await dialog.getByRole("checkbox").check();
  await dialog.getByRole("button", { name: "Replay" }).click();
  await expect(dialog.getByRole("status")).toContainText("Delivered");
  await button(page, "Done").click();

  const countdown = /^Replay again in \d+ s$/;
  await expectRefusal(countdown, /pause between replays/);
  await expect(button(page, countdown)).not.toHaveText((await button(page, countdown).textContent()) ?? "");
  await site.api.ok("PATCH", "/v1/delivery-policies/paused", { replay_cooldown_seconds: 0 });
  await expect(button(page, "Replay")).toBeEnabled();
  await site.api.ok("DELETE", `/v1/webhook-events/${skipped.id}/payload`, { reason: "Asked to" });
  await expectRefusal("Cannot replay: payload erased", /payload was erased/);
  await expect(page.getByRole("region", { name: "Payload" })).toContainText("This payload was erased.");
  await site.api.ok("DELETE", route);
  await expectRefusal("Cannot replay: endpoint deleted", /nothing more can be sent/);

  const policy = { retry: { delays_seconds: [3600, 3600] }, replay_blocked_by: "any_pending", max_pending: 1 };
  const { receiver } = await endpointOn(site, "busy", policy, 500);
  const first = await publish("busy");
  await open(first);
  await expectRefusal("Cannot replay: still pending", /still pending on the endpoint/);
  await button(page, "Retry now").click();
  await receiver.waitForRequests(2);
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveCount(3);
  await button(page, "Cancel delivery").click();
  await expectAccessible(page);
  await page
    .getByRole("dialog", { name: "Cancel this delivery?" })
    .getByRole("button", { name: "Cancel delivery" })
    .click();
  await expect(page.getByText("Cancelled before it was acknowledged.")).toBeVisible();

  const second = await publish("busy");
  await expect.poll(() => statusOf(second)).toBe("retrying");
  await expectRefusal("Cannot replay: others are pending", /replays only when it has none/);
  await button(page, "Retry them now").click();
  await receiver.waitForRequests(4);
  await site.api.ok("PATCH", "/v1/delivery-policies/busy", { replay_blocked_by: "same_event" });
  await expectRefusal("Cannot replay: backlog full", /as many pending deliveries as its policy allows/);
});
