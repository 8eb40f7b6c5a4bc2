import { expect, test } from "./support/fixtures";

test("a wait takes a decimal comma, two readings are asked about, and a limit is worded as a time", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  expectRefusals(422);
  await page.goto("/policies");
  await page.getByRole("button", { name: "New policy" }).click();
  const field = (name: string) => page.getByRole("dialog").getByLabel(name, { exact: true });
  await field("Name").fill("commas");
  await field("Based on").selectOption("cobrix");
  async function createWith(waits: string) {
    await field("Waits").fill(waits);
    await page.getByRole("button", { name: "Create policy" }).click();
  }

  await createWith("30,60");
  await expect(field("Waits")).toHaveAccessibleDescription(/can be read in two ways/);
  await createWith("31 d");
  await expect(field("Waits")).toHaveAccessibleDescription("Must be at most 30 days (2592000 seconds).");
  await createWith("1,5 h");
  await expect(page).toHaveURL("/policies?policy=commas");
  expect((await site.api.ok("GET", "/v1/delivery-policies/commas")).retry).toEqual({ delays_seconds: [5400] });
});
