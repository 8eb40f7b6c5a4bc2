import { expect, expectAccessible, test } from "./support/fixtures";

test("an event is withdrawn, its tenant sees only that, and an admin undoes it", async ({
  dashboard: page,
  site,
  openPortal,
}) => {
  await site.endpoint();
  const event = await site.publish("invoice.paid");
  const panel = page.getByRole("dialog", { name: "invoice.paid" });
  const refusal = panel.getByRole("button", { name: "Cannot replay: event withdrawn" });

  async function confirm(action: string, effect: string, reason: string) {
    await panel.getByRole("button", { name: action }).click();
    const form = page.getByRole("dialog").filter({ hasText: effect });
    await form.getByLabel("Reason").fill(reason);
    await form.getByRole("button", { name: action }).click();
  }

  await page.goto(`/events?event=${event.id}`);
  await confirm("Withdraw event", "Its pending delivery is cancelled", "The amount is wrong");
  await expect(panel).toContainText("The amount is wrong");
  await expect(refusal).toBeVisible();
  await expectAccessible(page);

  await openPortal();
  await page.goto(`/portal/events?event=${event.id}`);
  await expect(panel).toContainText("This event was withdrawn");
  await expect(refusal).toBeVisible();
  await expect(panel).not.toContainText(/The amount is wrong|Undo withdrawal/);

  await page.goto(`/events?event=${event.id}`);
  await confirm("Undo withdrawal", "Nothing is sent until", "It was right");
  await expect(panel.getByRole("button", { name: "Replay", exact: true })).toBeEnabled();
  await expect(panel).not.toContainText("This event was withdrawn");
});
