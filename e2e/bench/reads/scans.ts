import type { Deployment } from "../deployment";
import type { Figure } from "../scenario";
import { timed } from "../workload";

/** The two reads that go through every row of the busiest tenant, in rows a second. */
export async function timeScans({ api, query }: Deployment): Promise<Figure[]> {
  const [busy] = await query<{ tenant_id: string; rows: number }>(
    `select tenant_id, count(*)::int as rows from chasqui.delivery
     where tenant_id = (select tenant_id from chasqui.endpoint order by id limit 1) group by 1`,
  );
  const ofTenant = `tenant_id=${busy!.tenant_id}`;
  const scans = {
    "Export as CSV": () => api.ok("GET", `/v1/deliveries?${ofTenant}`, undefined, { accept: "text/csv" }),
    "Search payloads, no match": () => api.all(`/v1/webhook-events?${ofTenant}&q=nowhere`),
  };
  const figures: Figure[] = [];
  for (const [label, scan] of Object.entries(scans)) {
    figures.push({ label, value: (busy!.rows * 1000) / (await timed(scan)), unit: "/s" });
  }
  return figures;
}
