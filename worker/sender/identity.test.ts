import type { TLSSocket } from "node:tls";
import { expect, test } from "vitest";
import { createAuthority, createCertificate } from "@/e2e/support/certificates";
import { policyLike } from "@/e2e/support/sample-request";
import { useReceiver, useSender } from "@/e2e/support/sender-harness";

const IDENTITIES = [undefined, "a", "b"];

test("two identities at one origin never share a connection, and each keeps its own", async () => {
  const receiver = await useReceiver((_, response) => response.end(String(response.socket?.remotePort)));
  const { send } = useSender();
  const ports = [];
  for (const identity of [...IDENTITIES, ...IDENTITIES])
    ports.push((await send(receiver.url, { identity })).responseBody);
  expect(new Set(ports).size).toBe(3);
  expect(ports.slice(3)).toEqual(ports.slice(0, 3));
});

test("two identities at one origin never share a TLS session, and each resumes its own", async () => {
  const authority = await createAuthority();
  const receiver = await useReceiver(
    (_, response) => {
      const isResumed = (response.socket as TLSSocket).isSessionReused();
      response.writeHead(200, { connection: "close" }).end(isResumed ? "resumed" : "new");
    },
    await createCertificate({ authority }),
  );
  const { send } = useSender({ extraCas: [authority.cert] });
  const sessions = [];
  for (const identity of [...IDENTITIES, ...IDENTITIES])
    sessions.push((await send(receiver.url, { identity })).responseBody);
  expect(sessions).toEqual(["new", "new", "new", "resumed", "resumed", "resumed"]);
});

test("an identity follows a redirect within its origin, and not to another", async () => {
  const other = await useReceiver();
  const first = await useReceiver(({ path }, response) =>
    response.writeHead(307, { location: path === "/" ? "/next" : other.url }).end(),
  );
  const { send } = useSender();
  await send(other.url);
  expect(await send(first.url, { identity: "a", policy: policyLike("pruff") })).toMatchObject({ acknowledged: true });
  expect([first.connections(), other.connections()]).toEqual([1, 1]);
});
