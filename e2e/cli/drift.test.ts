import { expect, onTestFinished, test } from "vitest";
import { createTestDatabase } from "@/e2e/support/database";
import { withClient } from "@/lib/platform/database/with-client";
import { schemaDifference } from "@/prisma/tools/schema-difference";

test.each([
  ["an extra table", "CREATE TABLE chasqui.stray (id int PRIMARY KEY)", /DROP TABLE .*"stray"/],
  ["a missing column", "ALTER TABLE chasqui.endpoint DROP COLUMN metadata", /ADD COLUMN\s+"metadata"/],
  ["a changed column", "ALTER TABLE chasqui.endpoint ALTER url DROP NOT NULL", /"url" SET NOT NULL/],
  ["an extra partial index", "CREATE INDEX stray ON chasqui.endpoint (url) WHERE url <> ''", /DROP INDEX .*"stray"/],
])("the drift check notices %s and prints the SQL that undoes it", async (_, change, expected) => {
  const { url, drop } = await createTestDatabase();
  onTestFinished(drop);
  await withClient(url, (client) => client.query(change));
  const sql = await schemaDifference(url);
  expect(sql).toMatch(expected);
  await withClient(url, (client) => client.query(`SET search_path = chasqui; ${sql}`));
  expect(await schemaDifference(url)).toBeNull();
});
