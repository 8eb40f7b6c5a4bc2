// An adopter's program. The test copies it beside the client that it generates, and compiles and runs it there.
import { createEndpoint, getEvent, listDeliveries, publishEvent, replayEvent, type Delivery } from "./chasqui";
import { client } from "./chasqui/client.gen";

export async function run(key: string, url: string) {
  client.setConfig({ auth: key });
  const tenant_id = "acme/eu";
  const { data: endpoint } = await createEndpoint({ body: { tenant_id, url }, throwOnError: true });

  const eventIds: string[] = [];
  for (const number of [1, 2, 3, 4, 5, 5]) {
    const { data: event } = await publishEvent({
      body: { tenant_id, type: "invoice.paid", payload: { number } },
      headers: { "Idempotency-Key": `invoice-${number}` },
      throwOnError: true,
    });
    eventIds.push(event.id);
  }

  const pages: Delivery[][] = [];
  let cursor: string | undefined;
  do {
    const { data: page } = await listDeliveries({ query: { tenant_id, limit: 2, cursor }, throwOnError: true });
    pages.push(page.data);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);

  const { data: event } = await getEvent({ path: { id: eventIds[0] }, query: { include_payload: false } });
  const { error } = await publishEvent({ body: { tenant_id, type: "not a type!", payload: [] } });
  const refusal = { code: error?.code, fields: error?.errors?.map(({ field }) => field) };
  return { secret: endpoint.secret, eventIds, pages, event, refusal };
}

/** Never run. An expected error that does not come fails the compilation. */
export async function mistakes(delivery: Delivery) {
  // @ts-expect-error A misspelt field.
  await createEndpoint({ body: { tenant_id: "acme", url: "", eventTypes: [] } });
  // @ts-expect-error A missing field.
  await publishEvent({ body: { tenant_id: "acme", payload: {} } });
  // @ts-expect-error A payload that is neither an object nor an array.
  await publishEvent({ body: { tenant_id: "acme", type: "a", payload: "text" } });
  // @ts-expect-error A status that does not exist.
  await listDeliveries({ query: { status: "lost" } });
  // @ts-expect-error A replay without its idempotency key.
  await replayEvent({ path: { id: "" }, body: { endpoint_id: "", reason: "" } });
  // @ts-expect-error A field that answers lack.
  console.log(delivery.state);
  // @ts-expect-error A field that may be null.
  console.log(delivery.next_retry_at.length);
}
