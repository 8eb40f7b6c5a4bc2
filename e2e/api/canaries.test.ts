import { expect, test } from "vitest";
import { dumpDatabase, furnishTenant } from "@/e2e/support/furnished-tenant";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { callSample, samplesFor } from "@/e2e/support/route-samples";
import { ENDPOINTS, EVENTS, query, sampleEvent, useInstallation } from "@/e2e/support/scenario";
import { foldTallies } from "@/lib/domain/statistics/fold";

const app = await useInstallation();

test("secrets appear in no answer but their own, no log line and no table", async () => {
  const own = await furnishTenant(app);
  await furnishTenant(app);
  await app.stopWorkers();
  await foldTallies(app.services.db);
  const { signing, header, urlPassword, apiKey, portalToken } = own.secrets;
  const canaries = [signing.slice(6), header, urlPassword, btoa(`user:${urlPassword}`), apiKey, portalToken, ADMIN_KEY];
  const seen: string[] = [];

  const mistakes = [
    { url: `http://user:${urlPassword}@` },
    { url: `ftp://user:${urlPassword}@example.com` },
    { headers: { "X-Token": `${header}\n` } },
    { headers: { Host: header } },
    { headers: header },
    { secret: `${signing}!` },
    { secret: [signing] },
  ];
  for (const fields of mistakes) {
    const answer = await app.api.send("POST", ENDPOINTS, { tenant_id: own.tenant, url: own.url, ...fields });
    expect(answer.status).toBe(422);
    seen.push(answer.text);
  }
  seen.push((await app.api.send("POST", ENDPOINTS, `{"secret": ${signing}}`)).text);
  seen.push((await app.as(`${apiKey}x`).send("GET", "/v1/me")).text);
  seen.push((await app.as(portalToken).send("GET", "/v1/api-keys")).text);
  const change = { url: `${own.url.replace("//", `//user:${urlPassword}@`)}/new`, headers: { "X-Other": header } };
  seen.push(JSON.stringify(await app.api.ok("PATCH", `${ENDPOINTS}/${own.endpoint}`, change)));

  for (const sample of samplesFor(own).filter(({ access }) => access !== "open")) {
    if (sample.route.startsWith("DELETE")) {
      seen.push(...(await dumpDatabase(app)), (await app.api.send("GET", "/v1/deliveries?format=csv")).text);
    }
    const { text, body } = await callSample(app.api, sample);
    const minted: string | undefined = body?.secret ?? body?.key ?? body?.token;
    if (minted) canaries.push(minted);
    else seen.push(text);
  }

  expect(canaries).toHaveLength(12);
  const lines = [...seen, ...app.logs];
  expect(lines.filter((line) => canaries.some((canary) => line.includes(canary)))).toEqual([]);
});

test("a row that the database refuses is not quoted in the log", async () => {
  const canary = "canary-0f3a";
  const receiver = await app.receiver((_request, response) => response.end(canary));
  const { tenant_id } = await app.endpoint(receiver.url);
  const refuseRows = (table: string) => query(app, `alter table chasqui.${table} add check (false) not valid`);
  const event = sampleEvent(tenant_id, { payload: { canary } });

  await refuseRows("attempt");
  app.startWorker();
  await app.api.ok("POST", EVENTS, event);
  await expect.poll(() => app.logs.join()).toContain("Cannot store results");
  await app.stopWorkers();
  const writes: [string, string, string, object][] = [
    ["event", "POST", EVENTS, event],
    ["endpoint", "POST", ENDPOINTS, { tenant_id, url: `${receiver.url}/${canary}` }],
    ["tenant", "PUT", `/v1/tenants/${tenant_id}`, { name: canary }],
  ];
  for (const [table, method, path, body] of writes) {
    await refuseRows(table);
    expect((await app.api.send(method, path, body)).status).toBe(500);
  }

  expect(app.logs.filter((line) => line.includes("A request failed"))).toHaveLength(3);
  expect(app.logs.filter((line) => line.includes(canary))).toEqual([]);
});
