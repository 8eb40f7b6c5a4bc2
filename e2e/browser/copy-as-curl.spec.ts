import type { Page } from "@playwright/test";
import { Webhook } from "standardwebhooks";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import { paste } from "@/e2e/support/shell";
import { expect, readClipboard, test } from "./support/fixtures";

const payload = `{"quote":"it's $HOME \`echo x\` \\\\ 100%",\r\n\t"n":1152921506151679042}`;

async function copyAsCurl(page: Page) {
  await page.evaluate(() => navigator.clipboard.writeText(""));
  await page.getByRole("button", { name: "Copy as curl" }).click();
  await expect.poll(() => readClipboard(page)).not.toBe("");
  return readClipboard(page);
}

test("the command passes a receiver's checks for whoever may reveal secrets, and otherwise says what to fill in", async ({
  dashboard: page,
  site,
  signInAs,
  expectRefusals,
}) => {
  const { id, receiver } = await site.endpoint(200, { headers: { "X-Api-Key": "a-private-value" } });
  const { secret } = await site.api.ok("GET", `/v1/webhook-endpoints/${id}/secret`);
  let oldestAccepted = 0;
  function verdictOn({ headers, body }: ReceivedRequest) {
    if (headers["x-api-key"] !== "a-private-value") return "wrong key";
    const signedAt = new Date(Number(headers["webhook-timestamp"]) * 1000);
    if (headers["webhook-signature"] !== new Webhook(secret).sign(String(headers["webhook-id"]), signedAt, body))
      return "forged";
    return signedAt.getTime() < oldestAccepted ? "too old" : "accepted";
  }
  receiver.respondWith((request, response) => response.end(verdictOn(request)));
  await site.startWorker();
  const { deliveries } = await site.publish("invoice.paid", { payload });
  const [sent] = await receiver.waitForRequests(1);
  await page.goto(`/deliveries?delivery=${deliveries[0].id}`);

  // From here on the receiver takes only what is signed later than the attempt, as it would five minutes on.
  const firstSecond = Number(sent!.headers["webhook-timestamp"]);
  oldestAccepted = (firstSecond + 1) * 1000;
  await expect.poll(Date.now).toBeGreaterThan(oldestAccepted);
  expect(await paste(await copyAsCurl(page))).toBe("accepted");
  expect(receiver.requests[1]?.body.toString()).toBe(payload);

  expectRefusals(404);
  await site.api.ok("DELETE", `/v1/webhook-endpoints/${id}`);
  const template = await copyAsCurl(page);
  expect(template).toMatch(/^# Replace each FILL_IN.*\n# The signature is that of the original attempt/);
  expect(await paste(template)).toBe("wrong key");
  expect(await paste(template.replaceAll("FILL_IN", "a-private-value"))).toBe("too old");
  await signInAs("support");
  await page.reload();
  expect(await copyAsCurl(page)).toBe(template);
});

test("a viewer's command repeats the request exactly, envelope included", async ({
  site,
  dashboard: page,
  signInAs,
}) => {
  await site.startWorker();
  const { receiver } = await site.endpoint(200, { policy: "cobrix" });
  const { deliveries } = await site.publish("invoice.paid", { payload });
  await signInAs("viewer");
  await page.goto(`/deliveries?delivery=${deliveries[0].id}`);
  await paste(await copyAsCurl(page));
  const [sent, repeated] = await receiver.waitForRequests(2);
  const { connection, ...headers } = sent!.headers;
  expect(repeated).toMatchObject({ method: "POST", path: sent?.path, headers, body: sent?.body });
});
