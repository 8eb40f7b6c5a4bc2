import { pageSchema } from "@/lib/contracts/common/pages";
import { putTenantSchema, tenantParamsSchema, tenantQuerySchema, tenantSchema } from "@/lib/contracts/access/tenants";
import { eraseTenant } from "@/lib/domain/tenants/erase";
import { putTenant } from "@/lib/domain/tenants/put";
import { getTenant, listTenants } from "@/lib/domain/tenants/read";
import { defineRoute } from "@/lib/http/route";

export const tenantRoutes = [
  defineRoute({
    method: "GET",
    path: "/v1/tenants",
    operationId: "listTenants",
    summary: "List tenants",
    permission: "read",
    query: tenantQuerySchema,
    response: pageSchema(tenantSchema),
    handle: ({ context, query }) => listTenants(context, query),
  }),
  defineRoute({
    method: "PUT",
    path: "/v1/tenants/{id}",
    operationId: "putTenant",
    summary: "Create or rename a tenant",
    example: { name: "Acme, Inc." },
    permission: "manage_tenants",
    params: tenantParamsSchema,
    body: putTenantSchema,
    response: tenantSchema,
    handle: ({ context, params, body }) => putTenant(context, params.id, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/tenants/{id}",
    operationId: "getTenant",
    summary: "Get a tenant",
    permission: "read",
    params: tenantParamsSchema,
    response: tenantSchema,
    handle: ({ context, params }) => getTenant(context, params.id),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/tenants/{id}",
    operationId: "eraseTenant",
    summary: "Erase a tenant",
    description:
      "With its endpoints, keys, events and history. They are unreadable at once, and it answers when they are deleted. If it is cut short, a worker finishes. It cannot be undone.",
    permission: "manage_tenants",
    params: tenantParamsSchema,
    handle: ({ context, params }) => eraseTenant(context, params.id),
  }),
];
