import fc from "fast-check";
import { test } from "vitest";
import { useInstallation } from "@/e2e/support/scenario";
import { activate, commands, resume } from "./model/commands";
import { judge } from "./model/judge";
import { newWorld } from "./model/world";

// For a longer search: MODEL_RUNS=500 MODEL_SEED=7 npx vitest run e2e/lifecycle/model.test.ts
const numRuns = Number(process.env.MODEL_RUNS ?? 20);
const seed = Number(process.env.MODEL_SEED ?? 1);

const app = await useInstallation();
app.startWorker();

test(
  "no sequence of changes sends what it should not, or loses what it should send",
  { timeout: 120_000 + numRuns * 10_000 },
  async () => {
    const starts = fc.record({ failing: fc.boolean(), resign: fc.boolean() });
    const property = fc.asyncProperty(starts, commands, async (start, sequence) => {
      const { model, real } = await newWorld(app, start);
      try {
        await fc.asyncModelRun(() => ({ model, real }), sequence);
      } finally {
        model.failing = false;
      }
      if (activate.check(model)) await activate.run(model, real);
      while (resume.check(model)) await resume.run(model, real);
      await real.drained();
      await judge(model, real, start.resign);
    });
    // A sequence races the worker and need not fail twice, so it is reported as it ran, not shrunk.
    await fc.assert(property, { seed, numRuns, endOnFailure: true, includeErrorInReport: true });
  },
);
