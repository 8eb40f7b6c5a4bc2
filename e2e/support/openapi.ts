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

/** Gives a function that lists how an answer departs from the document. */
export function createAnswerCheck(document: Json): (route: string, answer: Answer) => unknown[] {
  const ajv = addFormats(new Ajv2020({ strictSchema: false, allowUnionTypes: true }));
  // References are made absolute, so that each component is compiled once.
  const linked = JSON.parse(JSON.stringify(document).replaceAll('"#/components/', '"api#/components/'));
  ajv.addSchema({ components: linked.components }, "api");
  return (route, { status, headers, text, body }) => {
    const { responses } = operationOf(linked, route);
    const response = status < 400 ? responses[status] : responses.default;
    if (!response) return [`${route} does not document ${status}`];
    if (!response.content) return text === "" ? [] : [`${route} documents no body`];
    const schema = response.content[headers.get("content-type")?.split(";")[0] ?? ""]?.schema;
    if (!schema) return [`${route} does not document this content type`];
    const validate = ajv.compile(schema);
    return validate(body ?? text) ? [] : [route, validate.errors];
  };
}
