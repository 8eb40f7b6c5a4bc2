import { z } from "zod";
import { describeApi } from "@/lib/http/openapi";
import { defineRoute, type Route } from "@/lib/http/route";
import { sharedPerProcess } from "@/lib/platform/services";
import { activationRoutes } from "./activation";
import { apiKeyRoutes } from "./api-keys";
import { deliveryRoutes } from "./deliveries";
import { endpointRoutes } from "./endpoints";
import { eventTypeRoutes } from "./event-types";
import { eventRoutes } from "./events";
import { operatorRoutes } from "./operators";
import { policyRoutes } from "./policies";
import { portalRoutes } from "./portal";
import { replayRoutes } from "./replays";
import { reportRoutes } from "./reports";
import { secretRoutes } from "./secrets";
import { serviceRoutes } from "./service";
import { signInRoutes } from "./sign-in";
import { tenantRoutes } from "./tenants";

const documentOf = sharedPerProcess(({ settings }) => describeApi(GROUPS, settings.publicUrl));

const openApiRoute = defineRoute({
  method: "GET",
  path: "/v1/openapi.json",
  operationId: "getOpenApiDocument",
  summary: "Get this document",
  permission: "public",
  response: z.looseObject({}),
  handle: ({ context }) => ({ ...documentOf(context.services) }),
});

const GROUPS: Record<string, readonly Route[]> = {
  Events: eventRoutes,
  Deliveries: deliveryRoutes,
  Endpoints: endpointRoutes,
  Activation: activationRoutes,
  Secrets: secretRoutes,
  Replays: replayRoutes,
  Policies: policyRoutes,
  "Event types": eventTypeRoutes,
  Tenants: tenantRoutes,
  Portal: portalRoutes,
  "API keys": apiKeyRoutes,
  Reports: reportRoutes,
  Operators: operatorRoutes,
  "Sign-in": signInRoutes,
  Service: [...serviceRoutes, openApiRoute],
};

export const ROUTES: readonly Route[] = Object.values(GROUPS).flat();
