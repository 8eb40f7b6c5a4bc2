import { execFile } from "node:child_process";
import { createHmac } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { ADMIN_KEY } from "@/e2e/support/installation";
import { ENDPOINTS, eventsOf, untilDelivered, useInstallation } from "@/e2e/support/scenario";
import { codeBlocksOf } from "./page";

const app = await useInstallation();

test("the commands for moving from a home-made sender, run twice, send each event once in the old format", async () => {
  const receiver = await app.receiver();
  const cwd = mkdtempSync(join(tmpdir(), "chasqui-moving-"));
  onTestFinished(() => rmSync(cwd, { recursive: true }));
  const script = codeBlocksOf("docs/moving.md", "sh")
    .join("\n")
    .replace(/https?:\/\/([^/]+)/g, (_, host) => (host === "127.0.0.1:3000" ? app.url : receiver.url));
  const env = { ...process.env, CHASQUI_KEY: ADMIN_KEY, no_proxy: "*" };
  const run = async () => (await promisify(execFile)("sh", ["-ec", script], { cwd, env })).stdout;

  const output = await run();
  expect(output).toContain("All imported");
  expect(output).toContain('"status":"delivered"');
  expect(output).not.toContain('"code":');
  expect(await run()).toContain("All imported");

  await untilDelivered(app, "globex", 3);
  expect(await app.api.all(ENDPOINTS)).toHaveLength(2);
  expect(await eventsOf(app, "globex")).toHaveLength(3);
  const requests = receiver.requests.filter(({ body }) => !body.includes("1040"));
  expect(requests.map(({ body }) => body.toString()).sort()).toEqual([
    '{"id":"1038","total":25}',
    '{"id":"1039","total":40}',
    '{"id":"1041","total":10}',
  ]);
  for (const { headers, body } of requests) {
    const { host, connection, "content-length": length, ...own } = headers;
    expect(own).toEqual({
      "content-type": "application/json",
      "user-agent": "Acme-Hooks/1",
      accept: "*/*",
      "x-acme-event": expect.stringMatching(/^invoice\./),
      "x-acme-delivery": expect.stringMatching(/^evt_/),
      "x-acme-signature": `sha256=${createHmac("sha256", "globex-secret").update(body).digest("hex")}`,
    });
  }
});
