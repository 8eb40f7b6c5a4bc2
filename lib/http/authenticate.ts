import type { IncomingMessage } from "node:http";
import { permissionsOf } from "@/lib/contracts/access";
import { Problem } from "@/lib/contracts/problems";
import { identifyKey, identifyPublisher } from "@/lib/domain/api-keys/identify";
import { ANONYMOUS, requirePermission, type Identity } from "@/lib/domain/context";
import type { Services } from "@/lib/platform/services";
import type { createOperatorSessions } from "./operator-sessions";
import type { Route } from "./route";

type OperatorSessions = ReturnType<typeof createOperatorSessions>;

/** Browsers name the page's origin on every request that can change something, and a page cannot forge it. */
function isFromOwnPages({ headers }: IncomingMessage, publicUrl: string): boolean {
  const origin = URL.parse(headers.origin ?? "");
  return origin !== null && (origin.origin === publicUrl || origin.host === headers.host);
}

async function identifyOperator(
  services: Services,
  sessions: OperatorSessions,
  request: IncomingMessage,
  route: Route,
): Promise<Identity | null> {
  const operator = request.headers.cookie === undefined ? null : await sessions.operatorOf(request);
  if (!operator) return null;
  if (route.method !== "GET" && !isFromOwnPages(request, services.settings.publicUrl)) {
    throw new Problem("cross_site_request");
  }
  return {
    actor: { type: "operator", id: operator.id, name: operator.name },
    tenantId: null,
    permissions: permissionsOf(operator.role, null),
  };
}

/** Who is calling, provided that they may call this route. A key, when there is one, wins over a cookie. */
export async function authenticate(
  services: Services,
  sessions: OperatorSessions,
  request: IncomingMessage,
  route: Route,
): Promise<Identity> {
  if (route.permission === "public") return ANONYMOUS;
  const { authorization } = request.headers;
  const key = /^Bearer +(\S+)$/i.exec(authorization ?? "")?.[1];
  const identity = await (key === undefined
    ? identifyOperator(services, sessions, request, route)
    : (route.publishes ? identifyPublisher : identifyKey)(services, key));
  if (!identity) throw new Problem("unauthorized");
  if (route.permission !== "any") requirePermission(identity, route.permission);
  return identity;
}
