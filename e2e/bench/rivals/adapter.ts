import type { ApiClient } from "../../support/api-client";
import type { Dialect } from "../dialects";

/** Drives a rival through its public API. */
export interface Adapter extends Dialect {
  /** Makes a tenant with one endpoint that takes every event. Resolves to the address to publish to. */
  addTenant(api: ApiClient, tenant: string, url: string): Promise<string>;
}
