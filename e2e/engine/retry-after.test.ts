import { expect, test } from "vitest";
import { deliveryOnce, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation();
const retry = { delays_seconds: [60] };
const adaptive = await app.policy({ retry, jitter: 0 });
const rigid = await app.policy({ retry, jitter: 0, adaptive: false });

test.each([
  ["120 on a 429", adaptive, 429, () => "120", 120],
  ["a date on a 503", adaptive, 503, () => new Date(Date.now() + 600_000).toUTCString(), 600],
  ["999999999", adaptive, 429, () => "999999999", 3600],
  ["less than the policy's delay", adaptive, 429, () => "1", 60],
  ["junk", adaptive, 503, () => "soon 2099", 60],
  ["120 on a 500", adaptive, 500, () => "120", 60],
  ["120 without adaptive", rigid, 429, () => "120", 60],
])("Retry-After of %s", async (_name, policy, status, header, seconds) => {
  const receiver = await app.receiver((_request, response) =>
    response.writeHead(status, { "Retry-After": header() }).end(),
  );
  const { tenant_id } = await app.endpoint(receiver.url, { policy });
  const delivery = await deliveryOnce(app, await app.publish(tenant_id), { status: "retrying" });
  const waited = (Date.parse(delivery.next_retry_at) - receiver.requests[0]!.receivedAt) / 1000;
  expect(Math.abs(waited - seconds)).toBeLessThan(5);
});
