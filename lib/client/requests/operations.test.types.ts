import { expectTypeOf } from "vitest";
import type { ApiClient } from "./api-client";
import { asTyped } from "./operations";
import { useAction } from "./use-action";
import { usePagedList } from "./use-paged-list";
import { useRead } from "./use-read";

// Never run. The type check fails if it accepts a line that is marked as an error.

export function useMistakes(id: string): void {
  expectTypeOf(useRead("tenants", "GET /v1/tenants/{id}", { id }).data?.name).toEqualTypeOf<string | undefined>();
  expectTypeOf(usePagedList("tenants", "GET /v1/tenants", { q: null }).data?.[0]?.id).toEqualTypeOf<
    string | undefined
  >();
  useAction([], "PUT /v1/tenants/{id}", { id }).mutate({ name: "Acme" });

  // @ts-expect-error A path that does not exist.
  useRead("tenants", "GET /v1/tenant/{id}", { id });
  // @ts-expect-error A method that the path lacks.
  useAction([], "PATCH /v1/tenants/{id}", { id });
  // @ts-expect-error A route that is not a list.
  usePagedList("tenants", "GET /v1/tenants/{id}", { id });
  // @ts-expect-error A parameter of the path is missing.
  useRead("tenants", "GET /v1/tenants/{id}", {});
  // @ts-expect-error A parameter of the path is null.
  useRead("tenants", "GET /v1/tenants/{id}", { id: null });
  // @ts-expect-error A parameter that the route lacks.
  usePagedList("tenants", "GET /v1/tenants", { search: "a" });
  const misspelt = { q: "a", include_activities: true };
  // @ts-expect-error The same, in an object that was made earlier.
  usePagedList("tenants", "GET /v1/tenants", misspelt);
  // @ts-expect-error A parameter where the route has none.
  useRead("me", "GET /v1/me", { id });
  // @ts-expect-error A value that the parameter does not take.
  usePagedList("deliveries", "GET /v1/deliveries", { status: "lost" });
  // @ts-expect-error A field that the body lacks.
  useAction([], "PUT /v1/tenants/{id}", { id }).mutate({ title: "Acme" });
  // @ts-expect-error A required field is missing.
  useAction([], "POST /v1/operator-invitations", {}).mutate({ role: "admin" });
  // @ts-expect-error A body where the route takes none.
  useAction([], "POST /v1/deliveries/{id}/cancel", { id }).mutate({ reason: "" });
  // @ts-expect-error A field that the answer lacks.
  void useRead("tenants", "GET /v1/tenants/{id}", { id }).data?.title;
  // @ts-expect-error A noun that no query has.
  useAction(["tenant"], "DELETE /v1/tenants/{id}", { id });
}

export async function sendMistakes(api: ApiClient): Promise<void> {
  await api.send("POST /v1/webhook-events", {}, { tenant_id: "t", type: "a" }, { texts: { payload: "{}" } });
  await api.get("GET /v1/deliveries", asTyped({ status: "lost" }));

  // @ts-expect-error The payload is neither in the body nor among its texts.
  await api.send("POST /v1/webhook-events", {}, { tenant_id: "t", type: "a" });
  // @ts-expect-error A text that the body lacks.
  await api.send("POST /v1/webhook-events", {}, { tenant_id: "t", type: "a", payload: {} }, { texts: { data: "{}" } });
  // @ts-expect-error What was typed is still checked for its names.
  await api.get("GET /v1/deliveries", asTyped({ state: "lost" }));
}
