import { expect, expectAccessible, test } from "./support/fixtures";

test("gaps are scheduled day after day, a change says what it replaces, and each can be called off", async ({
  dashboard: page,
  site,
}) => {
  const { id } = await site.endpoint();
  await page.goto(`/endpoints/${id}?tab=activation`);
  const dialog = page.getByRole("dialog");
  const preview = dialog.getByRole("status");
  const changes = page.getByRole("list", { name: "Scheduled changes" }).getByRole("listitem");
  const when = (time: string) => dialog.getByLabel("Date and time").fill(`2099-01-0${time}`);
  const submit = () => dialog.getByRole("button", { name: /^Schedule/ }).click();
  const open = (kind: string) => page.getByRole("button", { name: `Schedule ${kind}` }).click();

  await open("deactivation");
  await when("1T10:00");
  await dialog.getByLabel("Until").fill("2099-01-01T12:00");
  await submit();
  await expect(changes).toHaveCount(2);
  await open("deactivation");
  await when("2T10:00");
  await submit();
  await expect(changes).toHaveCount(3);

  await open("activation");
  await when("1T08:00");
  await submit();
  await expect(preview).toHaveText(/^This would change nothing/);
  await expect(preview).toBeFocused();
  await when("1T13:00");
  await expect(preview).toHaveText(/replaces a scheduled change:Activates Jan 1, 2099, 12:00/);
  await expectAccessible(page);
  await when("2T12:00");
  await expect(preview).toBeEmpty();
  await submit();
  const [firstGap, secondGap] = [1, 2].map((day) => [
    new RegExp(`^Deactivates Jan ${day}, 2099, 10:00`),
    new RegExp(`^Activates Jan ${day}, 2099, 12:00`),
  ]);
  await expect(changes).toHaveText([...firstGap, ...secondGap]);

  await changes.first().getByRole("button", { name: "Call it off" }).click();
  await expect(dialog).toContainText("so the activation of Jan 1, 2099, 12:00:00 goes too");
  await dialog.getByRole("button", { name: "Call both off" }).click();
  await expect(changes).toHaveText(secondGap);
  await changes.last().getByRole("button", { name: "Call it off" }).click();
  await expect(changes).toHaveText(secondGap.slice(0, 1));
  await expect(page.locator("main :focus")).toBeVisible();
});
