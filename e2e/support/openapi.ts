import { Ajv2020 } from "ajv/dist/2020";
import addFormats from "ajv-formats";
import type { Answer, Json } from "./api-client";

/** The operation that a route, such as `GET /v1/me`, has in the document. */
export function operationOf(document: Json, route: string): Json {
  const [method = "", path = ""] = route.split(" ");
  return document.paths[path][method.toLowerCase()];
}

export function queryNamesOf(document: Json, route: string): string[] {
  const parameters: Json[] = operationOf(document, route).parameters ?? [];
  return parameters.filter((parameter) => parameter.in === "query").map(({ name }) => name);
}

export function bodyFieldsOf(document: Json, route: string): string[] {
  const name = operationOf(document, route).requestBody?.content["application/json"].schema.$ref.split("/").at(-1);
  return name ? Object.keys(document.components.schemas[name].properties) : [];
}

/** The document lets answers gain fields, but today's must all be in it. */
function closeObjects(_key: string, value: Json): Json {
  return value?.type === "object" && value.properties ? { additionalProperties: false, ...value } : value;
}

/** Gives a function that lists how an answer departs from the document. */
export function createAnswerCheck(document: Json): (route: string, answer: Answer) => unknown[] {
  const ajv = addFormats(new Ajv2020({ strictSchema: false, allowUnionTypes: true }));
  // References are made absolute, so that each component is compiled once.
  const linked = JSON.parse(JSON.stringify(document).replaceAll('"#/components/', '"api#/components/'), closeObjects);
  ajv.addSchema({ components: linked.components }, "api");
  return (route, { status, headers, text, body }) => {
    const { responses } = operationOf(linked, route);
    const response = responses[status];
    if (!response) return [`${route} does not document ${status}`];
    if (status >= 400 && !response.description.includes(body.code)) return [`${route} does not document ${body.code}`];
    if (!response.content) return text === "" ? [] : [`${route} documents no body`];
    const schema = response.content[headers.get("content-type")?.split(";")[0] ?? ""]?.schema;
    if (!schema) return [`${route} does not document this content type`];
    const validate = ajv.compile(schema);
    return validate(body ?? text) ? [] : [route, validate.errors];
  };
}
