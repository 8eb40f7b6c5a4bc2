import { expect, expectAccessible, readClipboard, test } from "./support/fixtures";
import type { Site } from "./support/site";

const count = async (site: Site, status: string) => (await site.api.all(`/v1/deliveries?status=${status}`)).length;

/** An endpoint that has answered its first event with 410, with two more waiting behind the circuit. */
async function goneEndpoint(site: Site, delay = 3600) {
  await site.api.ok("POST", "/v1/delivery-policies", { name: "own", retry: { delays_seconds: [delay, 3600] } });
  const endpoint = await site.endpoint(410, { policy: "own" });
  await site.startWorker();
  const first = await site.publish("invoice.paid");
  await site.holdProbes(endpoint.id);
  const waiting = [await site.publish("invoice.created"), await site.publish("invoice.voided")];
  return { ...endpoint, first, waiting };
}

test("a tenant's developer sees why deliveries wait, probes, and the notice clears by itself", async ({
  site,
  openPortal,
  expectRefusals,
}) => {
  expectRefusals(429);
  const { id, receiver } = await goneEndpoint(site);
  const page = await openPortal();
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  await expect(page.getByRole("region", { name: "Needs attention" })).toContainText("Circuit open");
  await page.getByRole("link", { name: "Endpoints", exact: true }).click();
  await expect(page.locator("tbody tr")).toContainText(/Active.*Circuit open/);
  await expectAccessible(page);

  await page.locator("tbody").getByRole("link").click();
  const main = page.getByRole("main");
  await expect(main).toContainText("because the receiver answered 410 Gone");
  await expect(main).toContainText(/up to 30 days.*Circuit open since .*more often than its retry schedule/);
  await expectAccessible(page);

  await button("Recover").click();
  const dialog = page.getByRole("dialog");
  await expect(dialog).toContainText("A recovery sends one delivery as a probe");
  await expect(dialog.getByLabel("1 waiting to retry")).toBeChecked();
  await expect(button("Recover 1 event")).toBeEnabled();
  await expectAccessible(page);
  await button("Cancel").click();

  await button("Probe now").click();
  await expect(main).toContainText("Probe requested");
  await receiver.waitForRequests(2);
  await site.holdProbes(id);
  await button("Probe now").click();
  await expect(main).toContainText("once a minute");

  receiver.respondWith(200);
  await button("Send test").click();
  await expect(page.getByText("Circuit open")).toHaveCount(0);
  await expect(main).toContainText("0 pending");
  expect(await count(site, "delivered")).toBe(4);
});

test("a delivery behind a circuit says so, and can be sent through it", async ({ dashboard: page, site }) => {
  const { receiver, first, waiting } = await goneEndpoint(site, 0.05);
  await page.goto("/deliveries");
  await expect(page.getByRole("row", { name: /Retrying/ })).toContainText("Waiting its turn");

  const panel = page.getByRole("dialog");
  for (const event of [first, waiting[1]]) {
    await page.goto(`/deliveries?delivery=${event.deliveries[0].id}`);
    await expect(panel).toContainText("Waiting because its endpoint's circuit is open");
    await expect(panel.getByRole("listitem").first()).toHaveText(/Waiting behind the circuit.*Next probe in \d+ min/);
  }
  await expectAccessible(page);
  await panel.getByRole("button", { name: "Copy summary" }).click();
  expect(await readClipboard(page)).toMatch(/^Status: Queued\. .*circuit is open/);

  receiver.respondWith(200);
  const before = receiver.requests.length;
  await panel.getByRole("button", { name: "Retry now" }).click();
  await expect(panel).toContainText("The receiver answered with a success code");
  expect(receiver.requests[before]?.headers["webhook-id"]).toBe(waiting[1].id);
  await expect.poll(() => count(site, "delivered")).toBe(3);
});

test.describe("in Spanish, on a phone, in the dark", () => {
  test.use({ locale: "es-VE", colorScheme: "dark", viewport: { width: 375, height: 740 } });

  test("a run of failures opens the circuit, and a new URL releases everything, as its dialog says", async ({
    dashboard: page,
    site,
  }) => {
    const { id, receiver } = await site.endpoint((request, response) =>
      response.writeHead(request.path === "/v2" ? 200 : 502).end(),
    );
    await Promise.all(Array.from({ length: 20 }, () => site.publish("invoice.paid")));
    await site.startWorker();
    await site.holdProbes(id);

    await page.goto(await site.portalLink({ read_only: true }));
    await page.getByRole("link", { name: receiver.url }).click();
    await expect(page.getByText("fallaron muchas peticiones seguidas")).toBeVisible();
    await expect(page.getByRole("button", { name: "Sondear ahora" })).toHaveCount(0);

    await page.goto(`/endpoints/${id}`);
    await expect(page.getByRole("button", { name: "Sondear ahora" })).toBeVisible();
    await expect(page.getByRole("main")).toContainText(/Próximo sondeo dentro de \d+ min/);
    await expectAccessible(page);
    await page.getByRole("button", { name: "Cambiar URL" }).click();
    const dialog = page.getByRole("dialog");
    await expect(dialog).toContainText("Una URL nueva lo cierra, y todo lo pendiente sale de inmediato");
    await dialog.getByRole("textbox").fill(`${receiver.url}/v2`);
    await dialog.getByRole("button", { name: "Cambiar URL" }).click();
    await expect(page.getByText("Circuito abierto")).toHaveCount(0);
    await expect.poll(() => count(site, "delivered")).toBe(20);
  });
});
