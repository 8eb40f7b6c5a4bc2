import { ESLint } from "eslint";
import typescript from "typescript-eslint";
import { expect, test } from "vitest";
import { projectRoot } from "@/lib/platform/project-root.mjs";

// The files below exist only as text, which the type checker cannot load.
const eslint = new ESLint({ cwd: projectRoot, overrideConfig: typescript.configs.disableTypeChecked });

async function brokenRules(filePath: string, code: string) {
  const [result] = await eslint.lintText(code, { filePath });
  return result?.messages.map(({ ruleId, message }) => ruleId ?? message);
}

test.each([
  ["components/a.tsx", "@/lib/domain/context"],
  ["components/a.tsx", "node:fs"],
  ["app/page.tsx", "@/lib/platform/services"],
  ["app/page.tsx", "@/app/v1/contents"],
  ["app/layout.tsx", "./v1/me/route"],
  ["app/v1/a/route.ts", "@/lib/queue/erased"],
  ["app/v1/a/route.ts", "@/lib/client/caller"],
  ["lib/http/a.ts", "@/app/v1/contents"],
  ["lib/queue/a.ts", "@/lib/domain/context"],
  ["lib/http/a.ts", "@/worker/main"],
  ["worker/a.ts", "@/cli/main"],
  ["lib/queue/a.ts", "../domain/context"],
  ["lib/domain/a.ts", "next/server"],
  ["lib/http/a.ts", "@/worker/main"],
  ["lib/contracts/a.ts", "pg"],
])("%s may not import %s", async (file, source) => {
  expect(await brokenRules(file, `import "${source}";`)).toEqual(["no-restricted-imports"]);
  expect(await brokenRules(file, `await import("${source}");`)).toEqual(["no-restricted-syntax"]);
});

test.each([
  ["worker/a.ts", "@/lib/platform/services"],
  ["components/a.tsx", "@/lib/contracts/policies/policy"],
  ["app/v1/a/route.ts", "@/lib/domain/context"],
  ["lib/contracts/a.ts", "zod"],
])("%s may import %s", async (file, source) => {
  expect(await brokenRules(file, `import "${source}"; await import("${source}");`)).toEqual([]);
});

test.each(["Date.now()", "new Date()"])("the server may not read its own clock with %s", async (code) => {
  expect(await brokenRules("lib/domain/a.ts", `export const time = ${code};`)).toEqual(["no-restricted-syntax"]);
  expect(await brokenRules("lib/client/a.ts", `export const time = ${code};`)).toEqual([]);
});
