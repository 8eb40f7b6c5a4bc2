import { execFile } from "node:child_process";
import { copyFile, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { Webhook } from "standardwebhooks";
import { afterAll, expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { useInstallation } from "@/e2e/support/scenario";
import { projectRoot } from "@/lib/platform/project-root.mjs";

const app = await useInstallation();
const folder = await mkdtemp(join(tmpdir(), "chasqui-client-"));
afterAll(() => rm(folder, { recursive: true }));

/** Both tools write their complaints to the standard output. */
async function runTool(name: string, ...args: string[]) {
  await promisify(execFile)(join(projectRoot, "node_modules/.bin", name), args, { cwd: folder }).catch((error) => {
    throw new Error(`${error.message}${error.stdout}`);
  });
}

test("a client generated from the served document compiles, catches mistakes, and works", async () => {
  const address = `${app.url}/v1/openapi.json`;
  await runTool("openapi-ts", "-i", address, "-o", "chasqui");
  await copyFile(new URL("adopter/program.ts", import.meta.url), join(folder, "program.ts"));
  await runTool("tsc", "--strict", "--skipLibCheck", "--module", "commonjs", "--outDir", "built", "program.ts");

  const receiver = await app.receiver();
  const { run } = await import(join(folder, "built/program.js"));
  const { secret, eventIds, pages, event, refusal } = await run(ADMIN_KEY, receiver.url);

  const distinct = eventIds.slice(0, 5);
  expect(eventIds[5]).toBe(eventIds[4]);
  expect(pages.map((page: Json[]) => page.length)).toEqual([2, 2, 1]);
  expect(pages.flat().map(({ event_id }: Json) => event_id)).toEqual(distinct.toReversed());
  expect(event).toMatchObject({ id: eventIds[0], tenant_id: "acme/eu" });
  expect(event).not.toHaveProperty("payload");
  expect(refusal).toEqual({ code: "invalid_request", fields: ["type"] });

  const requests = await receiver.waitForRequests(5);
  const { parameters } = (await app.api.ok("GET", "/v1/openapi.json")).webhooks.event.post;
  const numbers = requests.map(({ headers, body }) => {
    const described = Object.fromEntries(parameters.map(({ name }: Json) => [name, headers[name]]));
    expect(described).toEqual(Object.fromEntries(Object.entries(headers).filter(([name]) => /^webhook-/.test(name))));
    expect(Object.values(described)).not.toContain(undefined);
    return (new Webhook(secret).verify(body, described) as Json).number;
  });
  expect(numbers.sort()).toEqual([1, 2, 3, 4, 5]);
});
