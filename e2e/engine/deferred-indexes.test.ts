import { expect, test } from "vitest";
import { installationForTest, publishMany, query, times } from "@/e2e/support/scenario";

test("a worker builds the indexes that were deferred, also after a build was cut short", async () => {
  const app = await installationForTest({ worker: false });
  const deferred = () => query(app, "select name from chasqui.deferred_index");
  expect(await deferred()).toEqual([]);
  const { tenant_id } = await app.endpoint("http://127.0.0.1:1/");
  await publishMany(app, tenant_id, 2);
  // A concurrent build that fails leaves an invalid index behind, as one that is cancelled does.
  await expect(
    query(app, "create unique index concurrently built_again on chasqui.delivery (tenant_id)"),
  ).rejects.toThrow();
  await query(app, "create index built_already on chasqui.delivery (tenant_id)");
  await query(app, "insert into chasqui.deferred_index select unnest($1::text[]), 'delivery', '(tenant_id)'", [
    "built_again",
    "built_already",
    "built_anew",
  ]);

  app.startWorker();
  await expect.poll(deferred).toEqual([]);
  const built = "select indisvalid from pg_index join pg_class on oid = indexrelid where relname like 'built\\_a%'";
  expect(await query(app, built)).toEqual(times(3, () => ({ indisvalid: true })));
});
