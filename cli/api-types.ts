import { mkdir, writeFile } from "node:fs/promises";
import openApiTypes, { astToString, type OpenAPI3 } from "openapi-typescript";
import { openApiDocument } from "@/app/v1/contents";

// A build step, not a command: it writes the OpenAPI document as the types that the pages' requests are checked against.

const FOLDER = "lib/client/requests/generated";

// Otherwise a field that has a default would be required in a request.
const types = await openApiTypes(openApiDocument("/") as OpenAPI3, { defaultNonNullable: false });
await mkdir(FOLDER, { recursive: true });
await writeFile(`${FOLDER}/api.d.ts`, astToString(types));
