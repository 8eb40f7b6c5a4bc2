import { expect, test, vi } from "vitest";
import type { Target } from "@/lib/protocol/request";
import type { ArmedDelivery } from "@/lib/queue/dispatch/claim";
import type { Cargo } from "@/worker/dispatch/prepare";
import { attemptsOf, deliveryOnce, holdingReceiver, publishMany, query, useInstallation } from "../support/scenario";
import { skipToRetry } from "../support/time-travel";

// No setting of an endpoint puts several deliveries in a request, so this file's worker packs all that it claims together.
vi.mock("@/worker/dispatch/prepare", async (original) => {
  const real = await original<typeof import("@/worker/dispatch/prepare")>();
  return {
    ...real,
    pack: (deliveries: ArmedDelivery[]) => (deliveries.length > 0 ? [deliveries] : []),
    prepare: (target: Target, deliveries: Cargo) =>
      real.prepare(target, [{ ...deliveries[0], payload: `[${deliveries.map(({ payload }) => payload).join()}]` }]),
  };
});

const app = await useInstallation({ worker: false });

test("a request takes one slot, and its one answer settles every delivery that it carries", async () => {
  const receiver = await holdingReceiver(app);
  const endpoint = await app.endpoint(receiver.url);
  const events = await publishMany(app, endpoint.tenant_id, 3);
  app.startWorker();

  // A new endpoint's window is two requests. The first carries two deliveries, and leaves room for the third's.
  const bodies = (await receiver.waitForRequests(2)).map(({ body }) => String(body));
  expect(bodies).toEqual(['[{"n":0},{"n":1}]', '[{"n":2}]']);
  receiver.answerOldest(500);
  receiver.release();
  await deliveryOnce(app, events[2], { status: "delivered", attempts: 1 });
  for (const event of events.slice(0, 2)) {
    const { id } = await deliveryOnce(app, event, { status: "retrying", attempts: 1, last_response_status: 500 });
    await skipToRetry(app, id);
    await deliveryOnce(app, event, { status: "delivered" });
    expect((await attemptsOf(app, event)).map((attempt) => attempt.response_status)).toEqual([500, 200]);
  }
  expect(await query(app, "select from chasqui.lease")).toEqual([]);
});
