import { EVENT_TYPE } from "../workload";
import type { Adapter } from "./adapter";

/** Publishes as Svix's SDKs do: with their prefix on the key, and without asking for the payload back. */
export const svix: Adapter = {
  accepted: 202,
  publish: (application, payload, key) => ({
    path: `/api/v1/app/${application}/msg?with_content=false`,
    body: `{"eventType":"${EVENT_TYPE}","payload":${payload}}`,
    headers: key ? ["idempotency-key", `auto_${key}`] : [],
  }),
  async addTenant(api, tenant, url) {
    const { id } = await api.ok("POST", "/api/v1/app", { name: tenant });
    await api.ok("POST", `/api/v1/app/${id}/endpoint`, { url });
    return id;
  },
};
