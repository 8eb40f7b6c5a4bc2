import { createServer, request } from "node:http";
import { findChromium } from "@/checks/chromium";
import { listenOnFreePort } from "@/cli/listen-on";
import { expect, test } from "./support/fixtures";

// Playwright turns the back/forward cache off, and only a whole file can launch the browser differently.
test.use({
  launchOptions: { executablePath: await findChromium("ask"), ignoreDefaultArgs: ["--disable-back-forward-cache"] },
});

/** Chromium keeps no page that is `no-store` in that cache, but other browsers may. This proxy takes the mark off. */
function cacheableProxy(target: string) {
  return createServer((incoming, response) => {
    const { method, headers, url } = incoming;
    const outgoing = request(target + url, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode!, { ...answer.headers, "cache-control": "no-cache" })),
    );
    incoming.pipe(outgoing.on("error", () => response.destroy()));
  });
}

test("a portal that comes back from the back/forward cache is its own tenant's, and so is its tab again", async ({
  page,
  site,
}) => {
  const proxy = cacheableProxy(site.url);
  const origin = `http://127.0.0.1:${await listenOnFreePort(proxy)}`;
  site.origins.push(origin);
  // Playwright loses track of a restored page, so it is read through the browser's own protocol.
  const browser = await page.context().newCDPSession(page);
  const run = async (expression: string) => (await browser.send("Runtime.evaluate", { expression })).result.value;
  const shown = () => run("`${location.pathname} ${window.restored} ${document.querySelector('header')?.textContent}`");
  await page.addInitScript("addEventListener('pageshow', (event) => (window.restored = event.persisted))");

  try {
    for (const [tenant, path] of [
      ["acme", "/portal"],
      ["globex", "/portal/events"],
    ]) {
      await page.goto(origin + path + new URL(await site.portalLink({ tenant })).hash);
      await expect(page.getByRole("banner")).toContainText(tenant!);
    }
    await run("history.back()");
    await expect.poll(shown).toMatch(/^\/portal true .*acme/);
    await run("location.assign('/portal/endpoints')");
    await expect.poll(shown).toMatch(/^\/portal\/endpoints false .*acme/);
  } finally {
    await page.close();
    proxy.close().closeAllConnections();
  }
});
