import { chromium, type Browser, type Page } from "@playwright/test";
import { findChromium } from "@/checks/chromium";
import type { Deployment } from "../deployment";
import { percentile } from "../report";
import type { Figure } from "../scenario";
import { payloadMaker } from "../workload";

const LOADS = 20;
const LARGE_PAYLOAD_BYTES = 10 * 1024 * 1024 - 4096;

async function signIn({ api, url }: Deployment, browser: Browser): Promise<Page> {
  const operator = { email: "benchmark@example.com", password: "benchmark-password" };
  const invitation = await api.ok("POST", "/v1/operator-invitations", { email: operator.email, role: "admin" });
  const token = new URL(invitation.url).hash.slice(1);
  await api.ok("POST", "/v1/operator-links/redeem", { token, name: "Benchmark", password: operator.password });
  const page = await browser.newPage({ baseURL: url, viewport: { width: 1440, height: 900 } });
  await page.request.post("/api/auth/sign-in/email", { data: operator });
  return page;
}

/** From the start of a full page load until something that needs the API's answer is drawn. */
async function timeLoads(page: Page, label: string, path: string, drawn: string): Promise<Figure> {
  const times: number[] = [];
  for (let load = 0; load <= LOADS; load++) {
    await page.goto(path, { waitUntil: "commit" });
    const shownAt = await page.waitForFunction(
      (selector) => document.querySelector(selector) && performance.now(),
      drawn,
    );
    times.push(Number(await shownAt.jsonValue()));
  }
  // The first load also starts Next.
  return { label, value: percentile(times.slice(1), 0.95), unit: "ms" };
}

async function longestTaskOpening(page: Page, deliveryId: string): Promise<number> {
  await page.goto("/deliveries");
  const row = page.locator("tbody tr").first();
  await row.waitFor();
  const durations = await page.evaluateHandle(() => {
    const seen: number[] = [];
    new PerformanceObserver((list) => seen.push(...list.getEntries().map((task) => task.duration))).observe({
      type: "longtask",
    });
    return seen;
  });
  await row.click();
  await page.getByRole("dialog").getByText(deliveryId).waitFor();
  await page.getByRole("dialog").getByText("INV-0").first().waitFor();
  // The browser reports only tasks of 50 ms or more.
  return Math.max(50, ...(await durations.jsonValue()));
}

/** Each page of the dashboard that reads the history. */
export async function timePages(deployment: Deployment): Promise<Figure[]> {
  const [busy] = await deployment.query<{ id: string }>("select min(id) as id from chasqui.endpoint");
  const rows = "tbody tr:nth-child(20)";
  const pages: Record<string, [path: string, drawn: string]> = {
    overview: ["/", ".recharts-surface"],
    log: ["/deliveries", rows],
    events: ["/events", rows],
    endpoints: ["/endpoints", rows],
    endpoint: [`/endpoints/${busy!.id}`, ".recharts-surface"],
    tenants: ["/tenants", rows],
  };
  const browser = await chromium.launch({ executablePath: await findChromium("ask") });
  try {
    const page = await signIn(deployment, browser);
    const figures: Figure[] = [];
    for (const [name, [path, drawn]] of Object.entries(pages)) {
      figures.push(await timeLoads(page, `p95 of loading the ${name} page`, path, drawn));
    }
    const large = `{"tenant_id":"tenant-0","type":"report.ready","payload":${payloadMaker(LARGE_PAYLOAD_BYTES)(0)}}`;
    const event = await deployment.api.ok("POST", "/v1/webhook-events", large, { prefer: "wait=30" });
    const value = await longestTaskOpening(page, event.deliveries[0].id);
    return [...figures, { label: "Longest task in opening a 10 MiB payload", value, unit: "ms" }];
  } finally {
    await browser.close();
  }
}
