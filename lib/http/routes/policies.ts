import { pageQuerySchema, pageSchema } from "@/lib/contracts/common/pages";
import { createPolicySchema, namedPolicySchema, policyParamsSchema } from "@/lib/contracts/policies/named-policy";
import { policyChangesSchema } from "@/lib/contracts/policies/policy";
import { changePolicy } from "@/lib/domain/policies/change";
import { createPolicy } from "@/lib/domain/policies/create";
import { deletePolicy } from "@/lib/domain/policies/delete";
import { getPolicy, listPolicies } from "@/lib/domain/policies/read";
import { defineRoute } from "@/lib/http/route";

export const policyRoutes = [
  defineRoute({
    method: "POST",
    path: "/v1/delivery-policies",
    operationId: "createPolicy",
    summary: "Create a policy",
    description:
      "It starts as a copy of the one that it `extends`. `headers` merges with the parent's, and other fields replace it.",
    example: { name: "patient", extends: "standard", retry: { delays_seconds: [30, 300, 3600] } },
    refusals: ["policy_exists"],
    permission: "manage_installation",
    idempotencyKey: "accepted",
    body: createPolicySchema,
    status: 201,
    response: namedPolicySchema,
    handle: ({ context, body }) => createPolicy(context, body),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/delivery-policies",
    operationId: "listPolicies",
    summary: "List policies",
    permission: "read",
    query: pageQuerySchema,
    response: pageSchema(namedPolicySchema),
    handle: ({ context, query }) => listPolicies(context, query),
  }),
  defineRoute({
    method: "GET",
    path: "/v1/delivery-policies/{name}",
    operationId: "getPolicy",
    summary: "Get a policy",
    permission: "read",
    params: policyParamsSchema,
    response: namedPolicySchema,
    handle: ({ context, params }) => getPolicy(context, params.name),
  }),
  defineRoute({
    method: "PATCH",
    path: "/v1/delivery-policies/{name}",
    operationId: "updatePolicy",
    summary: "Change a policy",
    description: "Each later attempt follows the change.",
    example: { timeout_seconds: 10 },
    refusals: ["policy_read_only"],
    permission: "manage_installation",
    params: policyParamsSchema,
    body: policyChangesSchema,
    response: namedPolicySchema,
    handle: ({ context, params, body }) => changePolicy(context, params.name, body),
  }),
  defineRoute({
    method: "DELETE",
    path: "/v1/delivery-policies/{name}",
    operationId: "deletePolicy",
    summary: "Delete a policy",
    refusals: ["policy_in_use", "policy_read_only"],
    permission: "manage_installation",
    params: policyParamsSchema,
    handle: ({ context, params }) => deletePolicy(context, params.name),
  }),
];
