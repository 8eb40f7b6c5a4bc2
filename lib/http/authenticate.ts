import type { IncomingMessage } from "node:http";
import { permissionsOf } from "@/lib/contracts/access";
import { Problem } from "@/lib/contracts/problems";
import { identifyKey, identifyPublisher } from "@/lib/domain/api-keys/identify";
import { ANONYMOUS, requirePermission, type Identity } from "@/lib/domain/context";
import type { Services } from "@/lib/platform/services";
import { operatorOf } from "./operator-sessions";
import type { Route } from "./route";

/** Browsers name the page's origin on every request that can change something, and a page cannot forge it. */
function refuseOtherSites({ settings }: Services, { headers }: IncomingMessage, route: Route): void {
  if (route.method === "GET") return;
  const origin = URL.parse(headers.origin ?? "");
  if (origin?.origin !== settings.publicUrl && (origin === null || origin.host !== headers.host)) {
    throw new Problem("cross_site_request");
  }
}

async function identifyOperator(services: Services, request: IncomingMessage, route: Route): Promise<Identity | null> {
  const operator = request.headers.cookie === undefined ? null : await operatorOf(services, request);
  if (!operator) return null;
  refuseOtherSites(services, request, route);
  return {
    actor: { type: "operator", id: operator.id, name: operator.name },
    tenantId: null,
    permissions: permissionsOf(operator.role, null),
  };
}

/** Who is calling, provided that they may call this route. A key, when there is one, wins over a cookie. */
export async function authenticate(services: Services, request: IncomingMessage, route: Route): Promise<Identity> {
  const { authorization, origin } = request.headers;
  if (route.permission === "public") {
    if (origin !== undefined) refuseOtherSites(services, request, route);
    return ANONYMOUS;
  }
  const key = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  const identity = await (key === undefined
    ? identifyOperator(services, request, route)
    : (route.publishes ? identifyPublisher : identifyKey)(services, key));
  if (!identity) throw new Problem("unauthorized");
  if (route.permission !== "any") requirePermission(identity, route.permission);
  return identity;
}
