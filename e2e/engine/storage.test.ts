import { randomBytes } from "node:crypto";
import { expect, test } from "vitest";
import { attemptsOf, EVENTS, eventText, query, useInstallation, WAIT } from "@/e2e/support/scenario";

const app = await useInstallation();

test.each([
  ["1 KB", "señal ".repeat(150), true],
  ["1 KB of noise", randomBytes(750).toString("base64"), false],
  ["100 KB of noise", randomBytes(75_000).toString("base64"), false],
])("a payload of %s is compressed if it can be, and is sent and found as it came", async (_, note, shrinks) => {
  const receiver = await app.receiver(200);
  const { tenant_id } = await app.endpoint(receiver.url);
  const payload = `{"note": "${note}"}`;
  const { id } = await app.api.ok("POST", EVENTS, eventText(tenant_id, payload), WAIT);
  expect(String(receiver.requests[0]?.body)).toBe(payload);
  const piece = encodeURIComponent(note.slice(-20));
  expect(await app.api.all(`${EVENTS}?tenant_id=${tenant_id}&q=${piece}`)).toMatchObject([{ id }]);
  const stored = await query(
    app,
    `select pg_column_size(payload) < payload_bytes / 2 as shrinks, coalesce(pg_column_size(padding), 0) < 50 as cheap
     from chasqui.event where id = $1`,
    id,
  );
  expect(stored).toEqual([{ shrinks, cheap: true }]);
});

test("headers are stored packed, and the log shows them as they were", async () => {
  const headers = { server: "nginx", "x-frame-options": "DENY", "x-request-id": "café", "x-own": "server: nginx" };
  const receiver = await app.receiver((_, response) => void response.writeHead(200, headers).end());
  const { tenant_id } = await app.endpoint(receiver.url);
  const event = await app.publish(tenant_id, {}, WAIT);
  const { host, connection, "content-length": length, ...sent } = receiver.requests[0]!.headers;
  const [attempt] = await attemptsOf(app, event);
  expect(attempt.request_headers).toEqual(sent);
  expect(attempt.response_headers).toMatchObject(headers);
  const [row] = await query(app, "select * from chasqui.attempt where delivery_id = $1", attempt.delivery_id);
  expect(row.request_headers + row.response_headers).not.toMatch(/webhook-signature|x-frame-options/);
});
