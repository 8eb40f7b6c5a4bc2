import { startMailServer, type MailServer } from "@/e2e/support/mail-server";
import { expect, expectAccessible, test as base } from "./support/fixtures";

const test = base.extend<{ smtp: MailServer }>({
  async smtp({}, provide) {
    const smtp = await startMailServer();
    await provide(smtp);
    await smtp.close();
  },
  settings: ({ smtp }, provide) => provide(smtp.env),
});

const EMAIL = "dev@example.com";

test("a customer adds an address in the portal, confirms it from the mail, and unsubscribes", async ({
  site,
  smtp,
  openPortal,
  expectRefusals,
}) => {
  expectRefusals(422, 410);
  await site.api.ok("PATCH", "/v1/portal-settings", { name: "Andes Pay", color: "#0a7c5a" });
  await site.startWorker();
  const page = await openPortal();
  const card = page.getByRole("region", { name: "Notices by mail" });
  await card.getByRole("button", { name: "Add address" }).click();
  const address = page.getByRole("textbox", { name: "E-mail address" });
  await address.fill("dev");
  await address.press("Enter");
  await expect(address).toHaveAttribute("aria-invalid", "true");
  await address.fill(" Dev@Example.com ");
  await page.getByRole("combobox", { name: "Language of the mail" }).selectOption("es");
  await page.getByRole("button", { name: "Send the link" }).click();
  await expect(card.getByRole("listitem")).toContainText(`${EMAIL}Not confirmed`);
  await expectAccessible(page);

  await page.goto(/http\S+\/mail\/confirm#[\w-]+/.exec((await smtp.waitForMail(EMAIL, 1)).text ?? "")![0]);
  await expect(page).toHaveTitle("Confirma tu dirección · Andes Pay");
  await expectAccessible(page);
  expect(await site.api.all("/v1/tenants/acme/contacts")).toMatchObject([{ status: "pending" }]);
  await page.getByRole("button", { name: "Confirmar" }).click();
  await expect(page.getByRole("heading", { name: "Tu dirección está confirmada" })).toBeVisible();

  await page.goto((await site.recipients())[0]!.one_click_url);
  await page.getByRole("button", { name: "Darme de baja" }).click();
  await expect(page.getByRole("heading", { name: "Te has dado de baja" })).toBeVisible();
  await page.goto("/mail/confirm#cut-short");
  await expect(page.getByRole("heading", { name: "This link does not work" })).toBeVisible();

  await openPortal();
  await expect(card.getByRole("listitem")).toContainText("Unsubscribed");
  await card.getByRole("button", { name: `Remove ${EMAIL}` }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Remove" }).click();
  await expect(card).toContainText("Nobody gets these notices yet.");
});

base(
  "an operator edits a tenant's metadata, and sees no contacts without a mail server",
  async ({ dashboard: page, site }) => {
    await site.api.ok("PUT", "/v1/tenants/acme", { name: "Acme", metadata: { plan: "free" } });
    await page.goto("/tenants?tenant=acme");
    const card = page.getByRole("region", { name: "Metadata" });
    await expect(card.getByRole("textbox")).toHaveValue(/"plan": "free"/);
    await card.getByRole("textbox").fill('{"plan": "gold"}');
    await card.getByRole("button", { name: "Save" }).click();
    await expect(card.getByText("Saved")).toBeVisible();
    expect(await site.api.ok("GET", "/v1/tenants/acme")).toMatchObject({ name: "Acme", metadata: { plan: "gold" } });
    await expect(page.getByRole("region", { name: "Notices by mail" })).toBeHidden();
  },
);
