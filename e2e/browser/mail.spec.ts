import { startMailServer } from "@/e2e/support/mail-server";
import { expect, expectAccessible, test as base } from "./support/fixtures";

const test = base.extend<{ smtp: Awaited<ReturnType<typeof startMailServer>> }>({
  async smtp({}, provide) {
    const smtp = await startMailServer();
    await provide(smtp);
    await smtp.close();
  },
  settings: ({ smtp }, provide) => provide(smtp.env),
});

test("a forgotten password is reset by mail, and an invitation is mailed", async ({ page, site, operator, smtp }) => {
  await site.startWorker();
  await page.goto("/sign-in");
  await page.getByRole("button", { name: "Forgot your password?" }).click();
  await page.getByLabel("E-mail").fill(operator.email);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("main").getByText("a link is on its way")).toBeVisible();
  await expectAccessible(page);

  await page.setContent((await smtp.waitForMail(operator.email)).html ?? "");
  await page.getByRole("link", { name: "Choose a new password" }).click();
  await page.getByLabel("Password").fill("another long password");
  await page.keyboard.press("Enter");
  await expect(page.getByRole("heading", { level: 1 })).toHaveText("Overview");

  await page.goto("/settings?tab=operators");
  await page.getByRole("button", { name: "Invite operator" }).click();
  await page.getByRole("dialog").getByLabel("E-mail").fill("new@example.com");
  await page.getByRole("button", { name: "Send invitation" }).click();
  await expect(page.getByRole("dialog")).toContainText("being mailed to new@example.com");
  expect((await smtp.waitForMail("new@example.com")).text).toContain(`${operator.name} invites you`);
});
