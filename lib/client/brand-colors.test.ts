import { readFileSync } from "node:fs";
import { colord } from "colord";
import fc from "fast-check";
import { expect, test } from "vitest";
import { accentsOf } from "./brand-colors";

const css = readFileSync(new URL("../../app/globals.css", import.meta.url), "utf8");
const surfaces = [...css.matchAll(/--color-(?:canvas|surface|raised|sunken|hover): light-dark\((#\w+), (#\w+)\)/g)];
const colors = fc.integer({ min: 0, max: 0xffffff }).map((rgb) => `#${rgb.toString(16).padStart(6, "0")}`);

test.each([
  ["light", 1],
  ["dark", 2],
] as const)("any brand colour can be read on every %s surface", (theme, column) => {
  expect(surfaces).toHaveLength(5);
  const property = fc.property(colors, (color) => {
    const { accent, soft, onAccent } = accentsOf(color, theme);
    for (const ground of [soft, onAccent, ...surfaces.map((surface) => surface[column]!)])
      expect(colord(accent).contrast(ground)).toBeGreaterThanOrEqual(4.5);
  });
  fc.assert(property, { seed: 1, numRuns: 500, examples: [["#ffffff"], ["#000000"], ["#ffff00"], ["#0000ff"]] });
});

test("a colour that can be read already is left as it is", () => {
  expect(accentsOf("#3d45c4", "light").accent).toBe("#3d45c4");
});
