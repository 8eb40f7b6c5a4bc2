import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { expect, test } from "./support/fixtures";

async function curlOfferingHttp2(...args: string[]) {
  const options = ["--http2", "-s", "--max-time", "30", "-w", "\n%{http_version} %{http_code}"];
  return (await promisify(execFile)("curl", [...options, ...args])).stdout;
}

test("once a page has been served, a client that offers HTTP/2 is still answered", async ({ site, page }) => {
  await page.goto("/sign-in");
  expect(await curlOfferingHttp2(`${site.url}/sign-in`)).toMatch(/<\/html>\n1\.1 200$/);
  const event = JSON.stringify({ tenant_id: "acme", type: "invoice.paid", payload: { total: 10 } });
  const publish = [`${site.url}/v1/webhook-events`, "-H", `Authorization: Bearer ${ADMIN_KEY}`, "-d", event];
  expect(await curlOfferingHttp2(...publish)).toMatch(/"invoice\.paid".*\n1\.1 202$/s);
});
