import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import type { ApiClient, Json } from "@/e2e/support/api-client";
import { newEmail, signedInOperator } from "@/e2e/support/furnished-tenant";
import { holdLocks, untilBlocked } from "@/e2e/support/locks";
import { idsOf, newTenant, NOT_FOUND, query, refusal, useInstallation } from "@/e2e/support/scenario";

const app = await useInstallation({ worker: false });
const staying = await signedInOperator(app, "admin");
const [INVITATIONS, KEYS] = ["/v1/operator-invitations", "/v1/api-keys"];
const [WORKING, ENDED] = [
  [200, 200],
  [401, 410],
];

const portalPath = () => `/v1/tenants/${newTenant()}/portal-sessions`;
const statusOfKey = async (key: string) => (await app.as(key).send("GET", "/v1/me")).status;
const adminKeyBy = (maker: ApiClient) => maker.ok("POST", KEYS, { name: "Script", scope: "admin" });

async function linksBy(maker: ApiClient) {
  return {
    portal: await maker.ok("POST", portalPath(), { expires_in_seconds: 604_800, actor: "Someone else" }),
    invitation: await maker.ok("POST", INVITATIONS, { email: newEmail(), role: "admin" }),
  };
}

async function stateOf({ portal, invitation }: Json) {
  const token = new URL(invitation.url).hash.slice(1);
  const inspected = await app.as(undefined).send("POST", "/v1/operator-links/inspect", { token });
  return [await statusOfKey(portal.token), inspected.status];
}

const remove = (id: string, keys: string[] = []) =>
  staying.send("DELETE", `/v1/operators/${id}?revoke_keys=${keys.join()}`);
const demote = (id: string, revoke_keys: string[] = []) =>
  staying.send("PATCH", `/v1/operators/${id}`, { role: "support", revoke_keys });

describe.each([
  { cause: "operator_removed", depart: remove, refused: 401 },
  { cause: "operator_demoted", depart: demote, refused: 403 },
])("$cause", ({ cause, depart, refused }) => {
  test("ends their links and the chosen keys' links, spares the rest, and says so in the audit log", async () => {
    const admin = await signedInOperator(app, "admin");
    const [chosen, left] = [await adminKeyBy(admin), await adminKeyBy(admin)];
    const links = await Promise.all([admin, app.as(chosen.key), app.as(left.key), staying].map(linksBy));

    expect(refusal(await depart(admin.id, [chosen.id, "key_unknown"]))).toEqual(NOT_FOUND);
    expect(await Promise.all(links.map(stateOf))).toEqual([WORKING, WORKING, WORKING, WORKING]);
    await depart(admin.id, [chosen.id]);

    expect(await Promise.all(links.map(stateOf))).toEqual([ENDED, ENDED, WORKING, WORKING]);
    expect([await statusOfKey(chosen.key), await statusOfKey(left.key)]).toEqual([401, 200]);
    const lastEntry = async ({ id }: Json) => (await app.api.all(`/v1/audit-log?target_id=${id}`))[0];
    const why = { actor: { id: staying.id }, details: { cause, maker_id: admin.id } };
    expect(await Promise.all([links[0]!.portal, links[0]!.invitation, links[1]!.portal].map(lastEntry))).toMatchObject([
      { action: "api_key.revoked", ...why },
      { action: "operator.invitation_withdrawn", ...why },
      { action: "api_key.revoked", details: { cause: "key_revoked", maker_id: chosen.id } },
    ]);
  });

  test("refuses what they ask for while it is being committed", async () => {
    const admin = await signedInOperator(app, "admin");
    const release = await holdLocks(app, "select from chasqui.operator where id = $1 for update", admin.id);
    const departing = depart(admin.id);
    await untilBlocked(app, 1);
    const asked = [
      admin.send("POST", portalPath(), {}),
      admin.send("POST", INVITATIONS, { email: newEmail(), role: "admin" }),
      admin.send("POST", KEYS, { name: "Last", scope: "admin" }),
      admin.send("PATCH", `/v1/operators/${admin.id}`, { role: "admin" }),
    ];
    await untilBlocked(app, 5).finally(release);
    await departing;
    expect((await Promise.all(asked)).map(({ status }) => status)).toEqual([refused, refused, refused, refused]);
  });
});

test.each(["operator", "key"])("a link that the %s is just making ends too", async (kind) => {
  const admin = await signedInOperator(app, "admin");
  const key = await adminKeyBy(admin);
  // It stops at its last statement, the one that remembers its answer.
  const release = await holdLocks(app, "lock table chasqui.idempotency_key in share mode");
  const making = (kind === "key" ? app.as(key.key) : admin).ok("POST", portalPath(), {}, { "idempotency-key": "k" });
  await untilBlocked(app, 1);
  const ending = kind === "key" ? staying.send("DELETE", `${KEYS}/${key.id}`) : remove(admin.id);
  await untilBlocked(app, 2).finally(release);
  await ending;
  expect(await statusOfKey((await making).token)).toBe(401);
});

test("staying an admin ends nothing", async () => {
  const links = await linksBy(staying);
  await app.api.ok("PATCH", `/v1/operators/${staying.id}`, { role: "admin" });
  expect(await stateOf(links)).toEqual(WORKING);
});

test("their keys include those made with a key of theirs, even one that is revoked", async () => {
  const admin = await signedInOperator(app, "admin");
  const first = await adminKeyBy(admin);
  const second = await adminKeyBy(app.as(first.key));
  const third = await adminKeyBy(app.as(second.key));
  await adminKeyBy(staying);
  await app.api.ok("DELETE", `${KEYS}/${first.id}`);
  const listed = async (revoked: boolean) =>
    idsOf(await app.api.all(`${KEYS}?created_by=${admin.id}&revoked=${revoked}&limit=1`));
  expect([await listed(false), await listed(true)]).toEqual([[third.id, second.id], [first.id]]);
});

test("the migration ends the links of admins whom the first release removed or demoted", async () => {
  const [removed, demoted] = [await signedInOperator(app, "admin"), await signedInOperator(app, "admin")];
  const links = await Promise.all([removed, demoted, staying, app.api].map(linksBy));
  await query(app, "delete from chasqui.operator where id = $1", removed.id);
  await query(app, "update chasqui.operator set role = 'viewer' where id = $1", demoted.id);
  const migration = await readFile("prisma/migrations/20270102070200_links_of_former_admins/migration.sql", "utf8");
  await query(app, `set local search_path = chasqui; ${migration}`);
  expect(await Promise.all(links.map(stateOf))).toEqual([ENDED, ENDED, WORKING, WORKING]);
});
