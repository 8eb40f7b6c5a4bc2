import { expect, test } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { idsOf, newKey, query, useInstallation, WAIT } from "@/e2e/support/scenario";

const app = await useInstallation();
const DELIVERIES = "/v1/deliveries";

async function endpointAnswering(status: number, fields?: object): Promise<Json> {
  return app.endpoint((await app.receiver(status)).url, fields);
}

async function deliverTo({ tenant_id }: Json): Promise<Json> {
  return (await app.publish(tenant_id, {}, WAIT)).deliveries[0];
}

const listed = async (filters: string) => idsOf(await app.api.all(`${DELIVERIES}?${filters}`));

test("a status finds its successes and its failures, newest first, on every page", async () => {
  const strict = await app.policy({ success: "200", retry: { delays_seconds: [] } });
  const [first, second] = [await endpointAnswering(202), await endpointAnswering(202)];
  const [refused, other] = [await endpointAnswering(202, { policy: strict }), await endpointAnswering(200)];
  const made: Json[] = [];
  for (const endpoint of [first, refused, other, second, first, first, refused, second]) {
    made.unshift(await deliverTo(endpoint));
  }
  const accepted = made.filter(({ endpoint_id }) => endpoint_id !== other.id);
  const of = ({ id }: Json) => idsOf(made.filter(({ endpoint_id }) => endpoint_id === id));

  expect(accepted).toMatchObject(accepted.map(() => ({ last_response_status: 202 })));
  expect(await listed("response_status=202&limit=2")).toEqual(idsOf(accepted));
  expect(await listed("response_status=202&status=failed")).toEqual(of(refused));
  expect(await listed(`response_status=202&tenant_id=${first.tenant_id}&limit=1`)).toEqual(of(first));
  expect(await listed(`response_status=202&endpoint_id=${second.id}&q=%7B`)).toEqual(of(second));
  expect(await listed("response_status=200")).toEqual(of(other));
  expect(await listed("response_status=201")).toEqual([]);
  const reader = await newKey(app, "read", second.tenant_id);
  expect(idsOf(await reader.all(`${DELIVERIES}?response_status=202`))).toEqual(of(second));

  await query(app, "insert into chasqui.success_range select 202, 'ep_' || n, '', '~' from generate_series(1, 500) n");
  expect(await listed("response_status=202")).toEqual(idsOf(accepted));
});

test("a success is found however long after the endpoint's first it comes, and changes no indexed value", async () => {
  const endpoint = await endpointAnswering(204);
  const earlier = await deliverTo(endpoint);
  await query(app, "update chasqui.success_range set from_id = 'dlv_00', below_id = 'dlv_00~' where status = 204");
  const later = await deliverTo(endpoint);
  expect(await listed("response_status=204")).toEqual([later.id, earlier.id]);
  expect(
    await query(app, "select unusual_status, unusual_response_status from chasqui.delivery where id = $1", later.id),
  ).toEqual([{ unusual_status: null, unusual_response_status: null }]);

  await app.api.ok("DELETE", `/v1/tenants/${endpoint.tenant_id}`);
  await expect.poll(() => query(app, "select from chasqui.success_range where status = 204")).toEqual([]);
});
