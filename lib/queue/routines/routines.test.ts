import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { publishBody, publishDefinition } from "@/lib/queue/publishing/publish-function";
import { ROUTINES } from "./install-routines";
import { sqlText } from "./sql-text";

const DUMPS = join(import.meta.dirname, "../../../prisma/routines");
const HEADER = "-- As PostgreSQL gets it. Edit it in lib/queue, and then run: npx vitest run lib/queue -u";

const dumps = [
  ...ROUTINES.map(({ name, definition }) => ({ file: name.replace(/_[0-9a-f]{8}$/, ".sql"), definition })),
  // Its text holds the installation's payload limit, here 1 MiB.
  {
    file: "publish.sql",
    definition: publishDefinition(publishBody(1024 * 1024, { key: "publish", uid: "publish_uid" })),
  },
];

test.each(dumps)("prisma/routines/$file is the routine as it is installed", async ({ file, definition }) => {
  await expect(`${HEADER}\n${definition};\n`).toMatchFileSnapshot(join(DUMPS, file));
});

test("prisma/routines has no routine that is not installed", () => {
  expect(dumps.map(({ file }) => file)).toEqual(expect.arrayContaining(readdirSync(DUMPS)));
});

test("a piece of SQL is indented to where it lands", () => {
  const piece = sqlText`
    select 1

    from t`;
  const whole = sqlText`
    begin
      ${piece};
      return (${piece});
    end`;
  expect(whole).toBe("begin\n  select 1\n\n  from t;\n  return (select 1\n\n    from t);\nend");
});
