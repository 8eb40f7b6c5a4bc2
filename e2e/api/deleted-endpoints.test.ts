import { expect, test } from "vitest";
import { ENDPOINTS, query, useInstallation, WAIT } from "@/e2e/support/scenario";

const app = await useInstallation();

test("a deleted endpoint's requests count for its tenant in every range that reaches them", async () => {
  const { id, tenant_id } = await app.endpoint((await app.receiver(200)).url);
  await app.publish(tenant_id, {}, WAIT);
  await app.api.ok("DELETE", `${ENDPOINTS}/${id}`);
  const delivered = async (range: string) =>
    (await app.api.ok("GET", `/v1/stats?tenant_id=${tenant_id}&range=${range}`)).totals.delivered;
  await expect.poll(() => delivered("24h")).toBe(1);
  const [{ endpoints, activity }] = await app.api.all(`/v1/tenants?include_activity=true&q=${tenant_id}`);
  expect(endpoints).toBe(0);
  expect(activity.delivered).toContain(1);

  await query(app, "update chasqui.endpoint set deleted_at = deleted_at - interval '6 days' where id = $1", id);
  await query(
    app,
    "update chasqui.statistic set started_at = started_at - interval '6 days' where endpoint_id = $1",
    id,
  );
  expect([await delivered("24h"), await delivered("7d")]).toEqual([0, 1]);
});
