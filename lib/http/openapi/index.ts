import { createDocument, type ZodOpenApiPathsObject } from "zod-openapi";
import type { Route } from "@/lib/http/route";
import { describeOperation } from "./operation";
import { INTRODUCTION, TAG_DESCRIPTIONS } from "./prose";
import { rewriteUnion, suitGenerators } from "./suit-generators";
import { WEBHOOKS, WEBHOOKS_TAG } from "./webhooks";

/** The OpenAPI document, from the schemas that validate the requests. */
export function describeApi(groups: Record<string, readonly Route[]>, serverUrl: string): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) {
      paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: describeOperation(route, tag) };
    }
  }
  const document = createDocument(
    {
      openapi: "3.1.0",
      info: { title: "Chasqui API", version: "v1", description: INTRODUCTION },
      servers: [{ url: serverUrl }],
      security: [{ key: [] }],
      tags: [...Object.keys(groups).map((name) => ({ name, description: TAG_DESCRIPTIONS[name] })), WEBHOOKS_TAG],
      components: {
        securitySchemes: { key: { type: "http", scheme: "bearer", description: "An API key or a portal token." } },
      },
      paths,
      webhooks: WEBHOOKS,
    },
    { override: suitGenerators },
  );
  return JSON.parse(JSON.stringify(document), rewriteUnion) as object;
}
