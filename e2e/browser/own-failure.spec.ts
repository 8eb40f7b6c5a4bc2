import { freePort } from "@/e2e/support/processes";
import { expect, expectAccessible, test } from "./support/fixtures";

test.use({ settings: { CHASQUI_PROXY_URL: `http://127.0.0.1:${await freePort()}` } });

test("the overview says that our proxy is down, and blames no endpoint", async ({ dashboard: page, site }) => {
  await site.endpoint(200);
  await site.startWorker();
  await site.publish("invoice.paid");
  await expect.poll(async () => (await site.api.ok("GET", "/v1/status")).troubles).toEqual(["proxy_unusable"]);
  await page.goto("/");
  await expect(page.getByText("A worker cannot use your proxy.")).toBeVisible();
  expect((await site.api.ok("GET", "/v1/stats/failing-endpoints")).data).toEqual([]);
  await expectAccessible(page);
});
