import { EVENT_TYPE } from "../workload";
import type { Adapter } from "./adapter";

/** An event's id is its idempotency key. Outpost makes one up for an empty one. */
export const outpost: Adapter = {
  accepted: 202,
  publish: (tenant, payload, key = "") => ({
    path: "/api/v1/publish",
    body: `{"id":"${key}","tenant_id":"${tenant}","topic":"${EVENT_TYPE}","data":${payload}}`,
  }),
  async addTenant(api, tenant, url) {
    await api.ok("PUT", `/api/v1/tenants/${tenant}`, {});
    await api.ok("POST", `/api/v1/tenants/${tenant}/destinations`, { type: "webhook", topics: ["*"], config: { url } });
    return tenant;
  },
};
