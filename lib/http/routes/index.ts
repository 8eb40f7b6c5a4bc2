import type { Route } from "@/lib/http/route";
import { apiKeyRoutes } from "./api-keys";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventRoutes } from "./events";
import { policyRoutes } from "./policies";
import { serviceRoutes } from "./service";
import { signInRoutes } from "./sign-in";
import { tenantRoutes } from "./tenants";

export const ROUTES: readonly Route[] = [
  ...eventRoutes,
  ...deliveryRoutes,
  ...endpointRoutes,
  ...policyRoutes,
  ...tenantRoutes,
  ...apiKeyRoutes,
  ...signInRoutes,
  ...serviceRoutes,
];
