import { expect, test } from "vitest";
import { invalid, NOT_FOUND, POLICIES, query, refusal, useInstallation, WAIT } from "@/e2e/support/scenario";

const app = await useInstallation();
const { url } = await app.receiver();
const change = (name: string, fields: object) => app.api.send("PATCH", `${POLICIES}/${name}`, fields);

test("five policies are built in, and read-only", async () => {
  const names = (await app.api.all(POLICIES)).filter((policy) => policy.built_in).map((policy) => policy.name);
  expect(names.sort()).toEqual(["cobrix", "cobrix-documents", "cufy", "pruff", "standard", "svix"]);
  for (const name of names) {
    expect(refusal(await change(name, { jitter: 0.5 }))).toEqual([409, "policy_read_only"]);
    expect(refusal(await app.api.send("DELETE", `${POLICIES}/${name}`))).toEqual([409, "policy_read_only"]);
    expect(refusal(await app.api.send("POST", POLICIES, { name }))).toEqual([409, "policy_exists"]);
  }
});

test("a new policy merges its parent's headers and replaces its other fields", async () => {
  const { created_at, updated_at, ...parent } = await app.api.ok("GET", `${POLICIES}/cufy`);
  const fields = { name: "legacy", extends: "cufy", retry: { delays_seconds: [0.5] }, max_pending: null };
  const { status, body } = await app.api.send("POST", POLICIES, {
    ...fields,
    headers: { attempt: "X-Try", type: null },
  });
  expect(status).toBe(201);
  expect(body).toMatchObject({
    ...parent,
    ...fields,
    built_in: false,
    headers: { ...parent.headers, attempt: "X-Try", type: null },
  });
  expect(body.retry).toEqual(fields.retry);
  expect(await app.api.ok("GET", `${POLICIES}/legacy`)).toEqual(body);
});

test.each<[object, string]>([
  [{ extends: "missing" }, "extends"],
  [{ jitter: 2 }, "jitter"],
  [{ retry: { first_seconds: 1 } }, "retry"],
  [{ headers: { signature: null } }, "headers.signature"],
  [{ headers: { type: "Content-Length" } }, "headers.type"],
  [{ retries: 3 }, "retries"],
])("%j makes no policy", async (fields, field) => {
  expect(refusal(await app.api.send("POST", POLICIES, { name: "bad", ...fields }))).toEqual(invalid(field));
  expect(refusal(await app.api.send("GET", `${POLICIES}/bad`))).toEqual(NOT_FOUND);
});

test("a change is followed by the very next publish and attempt", async () => {
  const receiver = await app.receiver(202);
  const policy = await app.policy({});
  const { tenant_id } = await app.endpoint(receiver.url, { policy });
  expect((await app.publish(tenant_id, {}, WAIT)).deliveries).toMatchObject([{ status: "delivered" }]);

  const changes = { success: "200", max_pending: 1, headers: { type: "X-Kind" } };
  expect((await change(policy, changes)).body).toMatchObject({ ...changes, jitter: 0.1 });
  expect((await app.publish(tenant_id, {}, WAIT)).deliveries).toMatchObject([{ status: "retrying" }]);
  expect(receiver.requests[1]?.headers["x-kind"]).toBe("invoice.paid");
  expect((await app.publish(tenant_id)).deliveries).toMatchObject([{ reason: "backlog_full" }]);
});

test("a change writes to the endpoints only while a worker of the first release may be running", async () => {
  const policy = await app.policy({});
  const { id } = await app.endpoint(url, { policy });
  const revisionAfter = async (jitter: number) => {
    await change(policy, { jitter });
    return query(app, "select revision from chasqui.endpoint where id = $1", id);
  };
  expect(await revisionAfter(0.2)).toEqual([{ revision: 1 }]);
  await query(
    app,
    "insert into chasqui.worker (id, host, concurrency, in_flight, seen_at) values ('old', '', 1, 0, now())",
  );
  expect(await revisionAfter(0.3)).toEqual([{ revision: 2 }]);
  await query(app, "delete from chasqui.worker where id = 'old'");
});

test.each<[object, object, string]>([
  [{ secret: "plain text!" }, { signature: "standard" }, "signature"],
  [{ headers: { "X-Own": "1" } }, { headers: { signature: "x-own" } }, "headers"],
  [{ idempotency_header: "X-Own" }, { headers: { signature: "x-own" } }, "headers"],
])("an endpoint with %j stops the change %j, and is named", async (fields, changes, field) => {
  const policy = await app.policy({ signature: "body" });
  const endpoint = await app.endpoint(url, { policy, ...fields });
  const answer = await change(policy, changes);
  expect(refusal(answer)).toEqual(invalid(field));
  expect(answer.body.detail).toContain(endpoint.id);
});

test("a policy may take up the idempotency header that an endpoint already names", async () => {
  const policy = await app.policy({});
  await app.endpoint(url, { policy, idempotency_header: "X-Once" });
  expect((await change(policy, { headers: { idempotency: "X-Once" } })).status).toBe(200);
});

test("a policy is deleted only when unused, and those that extend it stay whole", async () => {
  const parent = await app.policy({ jitter: 0.3 });
  const child = await app.policy({ extends: parent });
  await app.endpoint(url, { policy: child });
  expect(refusal(await app.api.send("DELETE", `${POLICIES}/${child}`))).toEqual([409, "policy_in_use"]);
  expect((await app.api.send("DELETE", `${POLICIES}/${parent}`)).status).toBe(204);
  expect(refusal(await app.api.send("DELETE", `${POLICIES}/${parent}`))).toEqual(NOT_FOUND);
  expect(refusal(await change(parent, {}))).toEqual(NOT_FOUND);
  expect((await app.api.ok("GET", `${POLICIES}/${child}`)).jitter).toBe(0.3);
});
