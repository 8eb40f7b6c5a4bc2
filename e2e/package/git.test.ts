import { readdir, rm } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { beforeAll, describe, expect, test } from "vitest";
import { canRunAsNobody, NOBODY } from "@/e2e/cli/helpers";
import { testCommands } from "./commands";
import { sharedFolder } from "./files";
import { commitWorkingTree, npm } from "./npm";

const folder = await sharedFolder();

describe("installed globally from a git URL", () => {
  const prefix = join(folder, "global packages");
  const packageFolder = join(prefix, "lib/node_modules/chasqui");

  beforeAll(async () => {
    const repository = await commitWorkingTree(folder);
    await npm(folder, ["install", "--global", "--prefix", prefix, `git+${pathToFileURL(repository)}`]);
    await rm(repository, { recursive: true });
  });

  test("it comes without what only the build needs", async () => {
    const installed = await readdir(join(packageFolder, "node_modules"));
    expect(installed).toContain("next");
    const forBuilding = ["esbuild", "prisma", "typescript", "tailwindcss", "lucide-react", "recharts"];
    expect(installed.filter((name) => forBuilding.includes(name))).toEqual([]);
  });

  // Root may write even to a read-only folder.
  const account = canRunAsNobody ? NOBODY : {};
  testCommands({ bin: join(prefix, "bin/chasqui"), packageFolder, home: folder, invocation: "chasqui", account });
});
