import { expect, test } from "vitest";
import { ENDPOINTS, idsOf, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation();
const { url } = await app.receiver();
const listed = async (path: string, filters: Record<string, string>) =>
  idsOf(await app.api.all(`${path}?${new URLSearchParams({ limit: "1", ...filters })}`));
const name = (id: string, name: string) => app.api.ok("PUT", `/v1/tenants/${id}`, { name });

test.each([
  ["t1", "Álvarez & Hijos", ["alvarez", "ÁLVAREZ &", "a\u0301lvarez", " hijos "], ["alvares", "a%z", "a_varez"]],
  ["t2", "Munoz", ["MUÑOZ"], ["muñoza"]],
  ["t3", "Łódź Søn Đà", ["lodz son da", "ŁÓDŹ SØN"], ["lodz  son"]],
  ["t4", "ПОЧТА Οδός", ["почта", "ΟΔΟΣ", "οδος"], ["почва"]],
])("the tenant %s, %s, is found whatever the case and the accents", async (id, given, hits, misses) => {
  await name(id, given);
  for (const q of hits) expect(await listed("/v1/tenants", { q }), q).toEqual([id]);
  for (const q of misses) expect(await listed("/v1/tenants", { q }), q).toEqual([]);
});

test("named finds whole names, after the tenant with that very id", async () => {
  await name("pena", "Another");
  await name("p1", "Peña");
  await name("p2", "PENA");
  await name("p3", "Peña Alta");
  expect(await listed("/v1/tenants", { named: "pena" })).toEqual(["pena", "p2", "p1"]);
  expect(await listed("/v1/tenants", { named: " Peña " })).toEqual(["p2", "p1"]);
  expect(await listed("/v1/tenants", { named: "pen" })).toEqual([]);
});

test("an endpoint is found by its id, its uid, and its description or tenant without accents", async () => {
  await name("ibanez-sa", "Íñigo");
  const { id } = await app.endpoint(url, { tenant_id: "ibanez-sa", description: "Facturación" });
  await app.api.ok("PUT", `/api/v1/app/ibanez-sa/endpoint/${id}`, {
    url,
    uid: "main-ledger",
    description: "Facturación",
  });
  await app.endpoint(url);
  for (const q of [id, "main-ledger", "facturacion", "inigo"]) expect(await listed(ENDPOINTS, { q }), q).toEqual([id]);
});

test("an event type is found by its description without accents", async () => {
  await app.api.ok("POST", "/v1/event-types", { name: "order.sent", description: "Se envió el pedido" });
  expect(await app.api.all("/v1/event-types?q=ENVIO")).toMatchObject([{ name: "order.sent" }]);
});
