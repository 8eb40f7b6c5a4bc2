import fc from "fast-check";
import { expect, test } from "vitest";
import { useInstallation } from "@/e2e/support/scenario";
import { jsonHolds } from "@/lib/domain/payload-match";
import { sql } from "@/lib/platform/database/sql";

const app = await useInstallation({ worker: false });

async function holds(json: string, piece: string): Promise<boolean> {
  const [row] = await app.services.db.prisma.$queryRaw<{ found: boolean }[]>`
    select ${jsonHolds(sql`json`, piece)} as found from (select ${json}::text as json) given`;
  return row!.found;
}

test.each([
  [String.raw`"INV\/2027/0042"`, "INV/2027/0042", true],
  [String.raw`{"name":"Pe\u00F1a"}`, '"name":"Peña"', true],
  [String.raw`"\uD83D\ude42 a\u0026b"`, "🙂 a&b", true],
  [String.raw`"say \"hi\""`, 'say "hi"', true],
  [String.raw`"Pe\u00f1a"`, String.raw`Pe\u00f1a`, true],
  [String.raw`"\\\u00f1"`, "\\ñ", true],
  [String.raw`"\\u00f1"`, "ñ", false],
  [String.raw`"\u005cu00f1"`, "ñ", false],
  [String.raw`"\n\u00f1"`, "nñ", false],
  [String.raw`"a\u0000b\ud83dc\ude42\u00f1"`, "ñ", true],
  [String.raw`"a\u0000b"`, "ab", false],
  ['{"total": null, "paid": true}', '"total":null,"paid"', true],
  ['{"total":null,"paid":true}', '"total" : null, "paid": true', true],
  [String.raw`{"name": "Pe\u00f1a"}`, '"name":"Peña"', true],
  ['{"note":"a: b"}', "a:b", false],
])("%s holds %s: %s", async (json, piece, expected) => {
  expect(await holds(json, piece)).toBe(expected);
});

/** Every way that JSON may write a character. */
function spellingsOf(character: string): string[] {
  const units = character.split("").map((unit) => unit.charCodeAt(0).toString(16).padStart(4, "0"));
  const escaped = [units, units.map((unit) => unit.toUpperCase())].map((each) => `\\u${each.join("\\u")}`);
  return [JSON.stringify(character).slice(1, -1), ...escaped, ...(character === "/" ? ["\\/"] : [])];
}

test("a piece is found if the text holds it as it is written or as JSON.parse reads it, and not otherwise", async () => {
  const typed = ["\\", "/", '"', "\n", "\t", "n", "u", "u00f1", "0", "ñ", "&", "🙂"];
  const written = [...typed, "\0", "\ud83d", "\ude42"].map((part) =>
    part === "u00f1" ? fc.constant(part) : fc.constantFrom(...spellingsOf(part)),
  );
  const texts = fc
    .array(fc.oneof(...written), { minLength: 1, maxLength: 12, size: "max" })
    .map((parts) => `"${parts.join("")}"`);
  const strays = fc.array(fc.constantFrom(...typed), { minLength: 1, maxLength: 2 }).map((parts) => parts.join(""));
  await fc.assert(
    fc.asyncProperty(texts, strays, fc.nat(12), async (json, stray, start) => {
      const meaning = `"${JSON.parse(json)}"`;
      const part = [...meaning].slice(start, start + 3).join("");
      const typeable = [stray, part].filter((piece) => piece && piece.isWellFormed() && !piece.includes("\0"));
      for (const piece of typeable) {
        expect(await holds(json, piece), piece).toBe(json.includes(piece) || meaning.includes(piece));
      }
    }),
    { seed: 16, numRuns: 300 },
  );
});
