import { createHmac } from "node:crypto";
import { expect, test } from "vitest";
import { newSubject } from "@/e2e/lifecycle/steps";
import type { ReceivedRequest } from "@/e2e/support/receiver";
import { deliveryOnce, useInstallation } from "@/e2e/support/scenario";
import { skipToRetry } from "@/e2e/support/time-travel";
import { BUILT_IN_POLICIES } from "@/lib/contracts/policies/built-in-policies";
import { GUIDES } from "./guide-receivers";
import { tableOf, tokensOf } from "./page";

const app = await useInstallation();

function rowOf(policy: string, column: string): Record<string, string> {
  const row = tableOf(GUIDES.en, column).find(({ Policy }) => Policy!.split(", ").includes(policy));
  if (!row) throw new Error(`The guide gives no "${column}" for ${policy}`);
  return row;
}

const headerOf = ({ headers }: ReceivedRequest, name: string) => headers[name.toLowerCase()] as string | undefined;

/** What a reader of the guide would compute as the request's signature header, and the text that it covers. */
function followGuide(policy: string, request: ReceivedRequest, secret: string) {
  const { Format, "Signature header": header } = rowOf(policy, "Signature header");
  const recipe = tableOf(GUIDES.en, "Signed text").find((row) => row.Format === Format)!;
  const received = headerOf(request, header!)!;
  const values: Record<string, string | undefined> = {
    id: headerOf(request, "webhook-id"),
    timestamp: headerOf(request, "webhook-timestamp") ?? /^t=(\d+)/.exec(received)?.[1],
    body: request.body.toString(),
  };
  const fill = (template: string) => template.replace(/<(\w+)>/g, (_, name) => values[name]!);
  const signedText = fill(recipe["Signed text"]!);
  const key = recipe["HMAC key"]!.includes("base64") ? Buffer.from(secret.replace("whsec_", ""), "base64") : secret;
  const digest = createHmac("sha256", key).update(signedText).digest();
  Object.assign(values, { hex: digest.toString("hex"), base64: digest.toString("base64") });
  return { received, expected: fill(recipe["Header value"]!), signedText, timestamp: values.timestamp };
}

test.for(Object.keys(BUILT_IN_POLICIES))(
  "the guide's key and signature for %s hold for a retry, a replay and a second event",
  async (policy) => {
    const { endpoint, receiver, attempt, replay } = await newSubject(app, 500, undefined, { policy });
    const event = await attempt();
    const delivery = await deliveryOnce(app, event, { status: "retrying" });
    // In a later second, so that a new timestamp shows.
    await expect.poll(Date.now).toBeGreaterThan(receiver.requests[0]!.receivedAt + 1000);
    receiver.respondWith(200);
    await skipToRetry(app, delivery.id);
    await deliveryOnce(app, event, { status: "delivered" });
    expect((await replay(event)).status).toBe(202);
    await receiver.waitForRequests(3);
    await attempt();
    const requests = await receiver.waitForRequests(4);

    const row = rowOf(policy, "Signed");
    const read = (name: string) =>
      requests.map((request) =>
        row["Found in"] === "Body" ? JSON.parse(request.body.toString())[name] : headerOf(request, name),
      );
    const key = policy === "pruff" ? `${event.id}-${endpoint.id}` : event.id;
    expect(read(row.Key!)).toEqual([key, key, key, expect.not.stringContaining(event.id)]);
    expect(new Set(read(row["The event's type"]!))).toEqual(new Set(["invoice.paid"]));

    const signatures = requests.map((request) => followGuide(policy, request, endpoint.secret));
    for (const { received, expected } of signatures) expect(received).toBe(expected);
    const [first, retry] = signatures;
    expect(first!.signedText.includes(key)).toBe(row.Signed === "Yes");
    const mayRefuseOld = rowOf(policy, "Signature header")["Refuse an old timestamp"] === "Yes";
    expect(retry!.timestamp !== first!.timestamp).toBe(mayRefuseOld);
  },
);

test("the Spanish guide has the English one's names, formats and commands, and its yeses and noes", () => {
  const factsOf = (guide: string) =>
    tokensOf(guide).flatMap((token) => {
      if (token.type === "codespan" || (token.type === "code" && /sh|http/.test(token.lang!))) return [token.text];
      if (token.type !== "table") return [];
      return token.rows.flat().flatMap(({ text }) => text.replace(/^Sí$/, "Yes").match(/^(Yes|No\b)|\d+/g) ?? []);
    });
  expect(factsOf(GUIDES.es)).toEqual(factsOf(GUIDES.en));
});
