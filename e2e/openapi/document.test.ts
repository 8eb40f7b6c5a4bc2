import { Validator } from "@seriousme/openapi-schema-validator";
import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { operationOf } from "@/e2e/support/openapi";
import { useInstallation } from "@/e2e/support/scenario";
import { parseJson } from "@/lib/http/json";
import { ROUTES } from "@/app/v1/contents";

const app = await useInstallation({ worker: false });
const document = await app.as(undefined).ok("GET", "/v1/openapi.json");
const operations: Json[] = Object.values<Json>(document.paths).flatMap(Object.values);

test("it is valid OpenAPI 3.1", async () => {
  const validator = new Validator();
  expect(await validator.validate(structuredClone(document))).toEqual({ valid: true });
  expect(validator.version).toBe("3.1");
});

test("it leaves out Svix's routes", () => {
  expect(Object.keys(document.paths).filter((path) => path.startsWith("/api/v1"))).toEqual([]);
});

test("the names that generated clients are made of do not change unnoticed", async () => {
  const methods = Object.entries<Json>(document.paths).flatMap(([path, item]) =>
    Object.entries<Json>(item).map(([method, { operationId }]) => `${operationId} ${method.toUpperCase()} ${path}`),
  );
  const names = [...methods.sort(), ...Object.keys(document.components.schemas).sort()];
  await expect(`${names.join("\n")}\n`).toMatchFileSnapshot("names.txt");
});

test("every tag is described, and every operation says who may call it", () => {
  expect(document.tags.filter(({ description }: Json) => !description)).toEqual([]);
  const accessOf = (id: string) => operations.find(({ operationId }) => operationId === id).description;
  expect(accessOf("publishEvent")).toContain("Needs the `publish` permission: an `admin` or `publish` key.");
  expect(accessOf("createPolicy")).toContain("an `admin` key that is not tied to a tenant.");
  for (const { description } of operations) expect(description).toMatch(/(Needs|Takes) .*key.*\.$/);
});

test("every body has an example that its route takes", () => {
  const taking = ROUTES.filter(({ body }) => body);
  expect(taking.length).toBeGreaterThan(20);
  for (const { method, path, operationId, body, verbatim } of taking) {
    const { content } = operationOf(document, `${method} ${path}`).requestBody;
    const example = content["application/json"].examples.example.value;
    expect(example, operationId).toBeDefined();
    expect(body?.safeParse(parseJson(JSON.stringify(example), verbatim)).error, operationId).toBeUndefined();
  }
});

test("nothing in it is known to trip a generated client", () => {
  const text = JSON.stringify(document);
  expect(text.match(/"pattern":"[^"]*(\\p\{|\(\?<?[=!])[^"]*"/g)).toBeNull();
  expect(text).not.toContain(String(Number.MAX_SAFE_INTEGER));
  expect(text).not.toContain("anyOf");
  const { Endpoint, CreateEndpointRequest } = document.components.schemas;
  expect([Endpoint.additionalProperties, CreateEndpointRequest.additionalProperties]).toEqual([undefined, false]);
  expect(Endpoint.properties.active_since).toEqual({ type: ["string", "null"], format: "date-time" });
});
