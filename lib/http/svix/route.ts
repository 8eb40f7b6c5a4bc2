import type { Route } from "@/lib/http/route";

export const SVIX_PREFIX = "/api/v1";

/** The summary is the operation's name in the SDKs. It has no schema for its answer, since no document describes it. */
export function svixRoute<Params, Query, Body>(route: Omit<Route<Params, Query, Body>, "response">): Route {
  return { status: 200, ...route, path: SVIX_PREFIX + route.path };
}
