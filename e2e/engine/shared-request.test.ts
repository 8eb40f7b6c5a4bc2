import { expect, onTestFinished, test, vi } from "vitest";
import * as preparing from "@/worker/dispatch/prepare";
import { attemptsOf, deliveryOnce, holdingReceiver, publishMany, query, useInstallation } from "../support/scenario";
import { skipToRetry } from "../support/time-travel";

/** No setting of an endpoint puts several deliveries in a request, so this has all that is claimed together share one. */
function packTogether() {
  const { prepare } = preparing;
  onTestFinished(() => void vi.restoreAllMocks());
  vi.spyOn(preparing, "pack").mockImplementation(([first, ...rest]) => (first ? [[first, ...rest]] : []));
  vi.spyOn(preparing, "prepare").mockImplementation((target, deliveries) =>
    prepare(target, [{ ...deliveries[0], payload: `[${deliveries.map(({ payload }) => payload).join()}]` }]),
  );
}

const app = await useInstallation({ worker: false });

test("a request takes one slot, and its one answer settles every delivery that it carries", async () => {
  const receiver = await holdingReceiver(app);
  const endpoint = await app.endpoint(receiver.url);
  const events = await publishMany(app, endpoint.tenant_id, 3);
  packTogether();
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
