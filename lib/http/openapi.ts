import { STATUS_CODES } from "node:http";
import { z } from "zod";
import { createDocument, type ZodOpenApiOperationObject, type ZodOpenApiPathsObject } from "zod-openapi";
import { idempotencyKeySchema } from "@/lib/contracts/events";
import { problemSchema } from "@/lib/contracts/problems";
import { statusOf, type Route } from "./route";

const NONE = z.object({});

function operationIdOf({ summary }: Route): string {
  const words = summary.split(/[,:]/)[0]?.replaceAll(/'s\b/g, "").match(/\w+/g) ?? [];
  return words
    .filter((word) => !["a", "an", "the"].includes(word))
    .map((word, index) => (index === 0 ? word.toLowerCase() : word[0]?.toUpperCase() + word.slice(1)))
    .join("");
}

function headersOf({ idempotencyKey, waits }: Route): z.ZodObject {
  return z.object({
    ...(idempotencyKey && {
      "Idempotency-Key": idempotencyKey === "required" ? idempotencyKeySchema : idempotencyKeySchema.optional(),
    }),
    ...(waits && { Prefer: z.string().optional().describe("`wait=N` waits up to N seconds for the first attempts.") }),
  });
}

function responsesOf(route: Route): ZodOpenApiOperationObject["responses"] {
  const answers = [{ status: statusOf(route), type: "application/json", schema: route.response }];
  if (route.otherResponse) answers.push(route.otherResponse);
  const describe = (status: number): [string, object] => {
    const bodies = answers.filter((answer) => answer.status === status && answer.schema);
    const content = Object.fromEntries(bodies.map(({ type, schema }) => [type, { schema }]));
    return [String(status), { description: STATUS_CODES[status], content: bodies.length > 0 ? content : undefined }];
  };
  return {
    ...Object.fromEntries(answers.map(({ status }) => describe(status))),
    default: {
      description: "A refusal or a failure",
      content: { "application/problem+json": { schema: problemSchema } },
    },
  };
}

function operationOf(route: Route, tag: string): ZodOpenApiOperationObject {
  const { summary, permission, params, query, body } = route;
  return {
    operationId: operationIdOf(route),
    summary,
    tags: [tag],
    description:
      permission === "public" || permission === "any" ? undefined : `Needs the \`${permission}\` permission.`,
    security: permission === "public" ? [] : undefined,
    requestParams: {
      path: (params ?? NONE) as z.ZodObject,
      query: (query ?? NONE) as z.ZodObject,
      header: headersOf(route),
    },
    requestBody: body && { required: !body.safeParse({}).success, content: { "application/json": { schema: body } } },
    responses: responsesOf(route),
  };
}

/** The OpenAPI document, from the schemas that validate the requests. */
export function describeApi(groups: Record<string, readonly Route[]>, serverUrl: string): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) {
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operationOf(route, tag) };
    }
  }
  return createDocument({
    openapi: "3.1.0",
    info: { title: "Chasqui", version: "1", description: "Publish events, manage endpoints and read what happened." },
    servers: [{ url: serverUrl }],
    security: [{ key: [] }],
    components: {
      securitySchemes: { key: { type: "http", scheme: "bearer", description: "An API key or a portal token." } },
    },
    paths,
  });
}
