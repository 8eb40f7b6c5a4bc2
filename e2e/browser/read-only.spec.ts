import type { Page } from "@playwright/test";
import { expect, expectAccessible, test } from "./support/fixtures";
import type { Site } from "./support/site";

const HEADER_VALUE = "a-private-header-value";
const URL_TOKEN = "q7ZkP2mXv9RtL4cWb8NyH3sD";
const CHANGES =
  /^(Activate|Add|Cancel|Change|Create|Deactivate|Declare|Delete|Edit|Erase|Extend|Invite|New|Open portal|Pause|Publish|Recover|Rename|Replay|Resume|Retry|Reveal|Revoke|Rotate|Save|Send)\b/;

/** An endpoint with a secret and a delivery that is waiting to retry, and the views that offer an admin changes. */
async function furnish(site: Site) {
  await site.startWorker();
  await site.api.ok("POST", "/v1/event-types", { name: "invoice.paid", description: "An invoice was paid." });
  await site.api.ok("POST", "/v1/delivery-policies", { name: "patient", retry: { delays_seconds: [3600] } });
  const { id, receiver } = await site.endpoint(401, {
    policy: "patient",
    headers: { "X-Token": HEADER_VALUE },
    metadata: { plan: "gold" },
  });
  await site.api.ok("PATCH", `/v1/webhook-endpoints/${id}`, { url: `${receiver.url}/${URL_TOKEN}?sig=${URL_TOKEN}` });
  const event = await site.publish("invoice.paid");
  await expect.poll(() => site.api.all("/v1/deliveries?status=retrying")).toHaveLength(1);
  const [delivery] = await site.api.all("/v1/deliveries");
  const { secret } = await site.api.ok("GET", `/v1/webhook-endpoints/${id}/secret`);
  return {
    endpoint: `/v1/webhook-endpoints/${id}`,
    secrets: [secret, HEADER_VALUE, URL_TOKEN],
    views: [
      "/endpoints",
      `/endpoints/${id}`,
      ...["deliveries", "activation", "secret", "settings"].map((tab) => `/endpoints/${id}?tab=${tab}`),
      `/deliveries?delivery=${delivery.id}`,
      `/events?event=${event.id}`,
      "/event-types",
    ],
  };
}

const OPERATOR_VIEWS = ["/tenants?tenant=acme", "/policies", "/settings"];

async function changesOffered(page: Page, view: string) {
  await page.goto(view);
  await expect(page.locator("h1")).toBeAttached();
  await expect(page.getByRole("status", { name: "Loading" })).toHaveCount(0);
  const named = { name: CHANGES, disabled: false };
  return page.getByRole("button", named).or(page.getByRole("link", { name: /^(Add|New)\b/ }));
}

/** Looks at each view for a control that changes something, and at each answer of the API for a secret. */
async function expectOnlyReading(page: Page, views: string[], secrets: string[]) {
  const answers: Promise<string>[] = [];
  page.on("requestfinished", (request) => {
    // The body of an answer is dropped when the page moves on.
    if (request.url().includes("/v1/"))
      answers.push(
        request
          .response()
          .then((it) => it!.text())
          .catch(() => ""),
      );
  });
  for (const view of views) {
    await expect(await changesOffered(page, view), view).toHaveText([]);
    answers.push(Promise.resolve(await page.content()));
  }
  const seen = (await Promise.all(answers)).join("\n");
  expect(seen).toContain('"status":"retrying"');
  for (const secret of secrets) expect(seen).not.toContain(secret);
}

/** What the API answers when this browser asks for what the screens leave out. */
async function statusesOfForbidden(page: Page, site: Site, endpoint: string, link?: string) {
  const token = link && new URLSearchParams(new URL(link).hash.slice(1)).get("token");
  const headers = { origin: site.url, ...(token && { authorization: `Bearer ${token}` }) };
  const answers = await Promise.all([
    page.request.get(`${endpoint}/secret`, { headers }),
    page.request.patch(endpoint, { headers, data: { description: "Changed" } }),
    page.request.delete(endpoint, { headers, data: {} }),
  ]);
  return answers.map((answer) => answer.status());
}

test("a viewer is offered none of an admin's changes, and sees no secret", async ({ site, signInAs }) => {
  const { endpoint, secrets, views } = await furnish(site);
  const admin = await signInAs("admin");
  for (const view of [...views, ...OPERATOR_VIEWS])
    await expect((await changesOffered(admin, view)).first(), view).toBeVisible();

  // An admin could revoke it from the audit log.
  await site.portalLink();
  const page = await signInAs("viewer");
  await expectOnlyReading(page, ["/", "/endpoints?new=true", ...views, ...OPERATOR_VIEWS], secrets);
  await expect(page.getByRole("navigation", { name: "Settings" })).toHaveText("Audit log");
  expect(await statusesOfForbidden(page, site, endpoint)).toEqual([403, 403, 403]);
});

test("a read-only portal and an expired link change nothing and reveal no secret, even in an admin's browser", async ({
  dashboard: page,
  site,
  expectRefusals,
}) => {
  const { endpoint, secrets, views } = await furnish(site);
  const link = await site.portalLink({ read_only: true });
  await page.goto(link);
  await expect(page.getByText("This link cannot change anything or reveal secrets.")).toBeVisible();
  await expectAccessible(page);
  const portalViews = ["", "/endpoints?new=true", ...views].map((view) => `/portal${view}`);
  await expectOnlyReading(page, portalViews, secrets);
  await page.goto(`/portal${views[5]}`);
  await expect(page.getByRole("region", { name: "General" })).toBeVisible();
  await expect(page.getByRole("region", { name: "Metadata" })).toHaveCount(0);
  expect(await statusesOfForbidden(page, site, endpoint, link)).toEqual([403, 403, 403]);

  expectRefusals(401);
  const brief = await site.portalLink({ expires_in_seconds: 1 });
  await page.goto(brief);
  await expect(page.getByRole("heading", { name: "This link has expired" })).toBeVisible();
  await page.goto(`/portal${views[4]}`);
  await expect(page.getByText(/Open the portal again from your account/)).toBeVisible();
  await expect(page.getByRole("button")).toHaveCount(0);
  await expectAccessible(page);
  expect(await statusesOfForbidden(page, site, endpoint, brief)).toEqual([401, 401, 401]);

  await page.goto("/portal#token=");
  await expect(page.getByRole("heading", { name: "This page needs a portal link" })).toBeVisible();
});
