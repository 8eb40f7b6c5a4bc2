import { EVENT_TYPE } from "../workload";
import type { Adapter } from "./adapter";

/** Paths are below an outgoing project's URL. Events name their endpoint, which spares Convoy a search by owner. */
export const convoy: Adapter = {
  accepted: 201,
  publish: (endpoint, payload, key = "") => ({
    path: "/events",
    body: `{"endpoint_id":"${endpoint}","event_type":"${EVENT_TYPE}","idempotency_key":"${key}","data":${payload}}`,
  }),
  async addTenant(api, tenant, url) {
    const { data: endpoint } = await api.ok("POST", "/endpoints", { name: tenant, owner_id: tenant, url });
    await api.ok("POST", "/subscriptions", { name: tenant, endpoint_id: endpoint.uid });
    return endpoint.uid;
  },
};
