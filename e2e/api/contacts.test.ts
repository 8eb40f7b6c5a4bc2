import { afterAll, expect, test } from "vitest";
import type { ApiClient, Json } from "@/e2e/support/api-client";
import { dumpDatabase, newEmail, portalOf } from "@/e2e/support/furnished-tenant";
import { startMailServer } from "@/e2e/support/mail-server";
import {
  installationForTest,
  invalid,
  newTenant,
  NOT_FOUND,
  query,
  refusal,
  times,
  useInstallation,
} from "@/e2e/support/scenario";
import { recipientsOf } from "@/lib/domain/contacts/recipients";
import { rekey } from "@/lib/domain/installation/rekey";
import { createCipher } from "@/lib/platform/cipher";

const smtp = await startMailServer();
afterAll(() => smtp.close());
const app = await useInstallation({ env: smtp.env });
const anyone = app.as(undefined);

const LINKS = "/v1/contact-links";
const GONE = [410, "link_expired"];
const TOO_MANY = [429, "too_many_confirmations"];

async function newCustomer(on = app) {
  const tenant = newTenant();
  const portal = await portalOf(on, tenant);
  const path = `/v1/tenants/${tenant}/contacts`;
  return {
    tenant,
    portal,
    path,
    statuses: async () => Object.fromEntries((await portal.all(path)).map(({ email, status }) => [email, status])),
    recipients: () => recipientsOf(on.services.db.prisma, on.services, [tenant]),
    deeds: async () =>
      (await on.api.all(`/v1/audit-log?tenant_id=${tenant}`))
        .map(({ action }) => action)
        .filter((action) => action.startsWith("contact."))
        .reverse(),
  };
}

async function mailedToken(email: string, nth = 1): Promise<string> {
  return /\/mail\/confirm#([\w-]+)/.exec((await smtp.waitForMail(email, nth)).text ?? "")![1]!;
}

const follow = (verb: string, token: string) => anyone.send("POST", `${LINKS}/${verb}`, { token });
const stateOf = async (token: string) => (await follow("inspect", token)).body.state;
const tokenIn = (url: string) => new URL(url).hash.slice(1);

test("an address added in the portal gets nothing until its mailed link is confirmed", async () => {
  const { tenant, portal, path, recipients, deeds } = await newCustomer();
  await app.api.ok("PUT", `/v1/tenants/${tenant}`, { name: "Peña\r\nBcc: other@example.com" });
  const email = newEmail();
  const answers = await Promise.all(
    [email, ` ${email.toUpperCase()}\n`].map((typed) => portal.send("POST", path, { email: typed, locale: "es" })),
  );
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 201]);
  expect(answers[0]!.body).toEqual(answers[1]!.body);
  expect(answers[0]!.body).toMatchObject({ email, locale: "es", status: "pending", source: "portal" });

  const token = await mailedToken(email);
  const mail = await smtp.waitForMail(email, 1);
  expect(mail.subject).toMatch(/^Confirma tu dirección.*Peña/);
  expect([mail.bcc, smtp.mailTo("other@example.com")]).toEqual([undefined, []]);
  expect((await follow("inspect", token)).body).toMatchObject({
    purpose: "confirm",
    state: "open",
    email,
    locale: "es",
  });
  expect(refusal(await follow("unsubscribe", token))).toEqual(GONE);
  expect(await recipients()).toEqual([]);

  for (const { body } of await Promise.all(times(2, () => follow("confirm", token))))
    expect(body).toEqual({ email, status: "confirmed" });
  expect(await stateOf(token)).toBe("done");
  const [recipient] = await recipients();
  expect(recipient).toMatchObject({ email, locale: "es" });
  expect(await deeds()).toEqual(["contact.added", "contact.confirmation_sent", "contact.confirmed"]);

  const written = [...(await dumpDatabase(app)), ...app.logs].join();
  for (const secret of [token, tokenIn(recipient!.unsubscribe_url)]) expect(written).not.toContain(secret);
  await app.api.ok("DELETE", `/v1/tenants/${tenant}`);
  expect((await dumpDatabase(app)).join()).not.toContain(email);
  expect(refusal(await follow("inspect", token))).toEqual(GONE);
});

test("a link ends when it expires, is replaced, or its contact is removed", async () => {
  const { portal, path, statuses } = await newCustomer();
  const { id, email } = await portal.ok("POST", path, { email: newEmail() });
  const first = await mailedToken(email);
  await query(
    app,
    "update chasqui.contact set confirmation_expires_at = now() - interval '1 minute' where id = $1",
    id,
  );
  expect(await stateOf(first)).toBe("expired");
  expect(refusal(await follow("confirm", first))).toEqual(GONE);

  await portal.ok("POST", `${path}/${id}/confirmation`);
  const second = await mailedToken(email, 2);
  expect(refusal(await follow("confirm", first))).toEqual(GONE);
  expect(await stateOf(second)).toBe("open");

  await portal.ok("DELETE", `${path}/${id}`);
  expect(refusal(await follow("confirm", second))).toEqual(GONE);
  expect(refusal(await portal.send("POST", `${path}/${id}/confirmation`))).toEqual(NOT_FOUND);
  expect(await statuses()).toEqual({});
});

test("an operator's program keeps its own contacts in step, and leaves the tenant's", async () => {
  const { portal, path, statuses, deeds } = await newCustomer();
  const [kept, dropped, theirs, shared] = times(4, newEmail) as [string, string, string, string];
  for (const email of [theirs, shared]) await portal.ok("POST", path, { email });
  const contacts = [
    { email: kept },
    { email: dropped },
    { email: shared },
    { email: ` ${kept.toUpperCase()}`, locale: "es" },
  ];
  const first = await app.api.ok("PUT", path, { contacts });
  expect(await statuses()).toEqual({
    [kept]: "confirmed",
    [dropped]: "confirmed",
    [shared]: "confirmed",
    [theirs]: "pending",
  });

  const audited = await deeds();
  expect(await app.api.ok("PUT", path, { contacts })).toEqual(first);
  expect(await deeds()).toEqual(audited);

  const { data } = await app.api.ok("PUT", path, { contacts: [{ email: kept }] });
  expect(data.map(({ email, locale }: Json) => [email, locale])).toEqual([
    [kept, "es"],
    [theirs, "en"],
  ]);
  expect(await portal.ok("PATCH", `${path}/${data[0].id}`, { locale: "en" })).toMatchObject({
    locale: "en",
    status: "confirmed",
  });
  // The operator's word for an address ended with its removal.
  expect(await portal.ok("POST", path, { email: dropped })).toMatchObject({ status: "pending", source: "portal" });
});

test("one click unsubscribes, and only a new confirmation undoes it", async () => {
  const { portal, path, statuses, recipients } = await newCustomer();
  const { id, email } = await portal.ok("POST", path, { email: newEmail() });
  const used = await mailedToken(email);
  await follow("confirm", used);
  const { one_click_url, unsubscribe_url } = (await recipients())[0]!;

  const opened = await fetch(one_click_url, { redirect: "manual" });
  expect([opened.status, opened.headers.get("location")]).toEqual([303, unsubscribe_url]);
  expect(await statuses()).toEqual({ [email]: "confirmed" });
  const multipart = new FormData();
  multipart.set("List-Unsubscribe", "One-Click");
  for (const body of [multipart, new URLSearchParams({ "List-Unsubscribe": "One-Click" })])
    expect((await fetch(one_click_url, { method: "POST", body })).status).toBe(200);

  expect(refusal(await follow("confirm", used))).toEqual(GONE);
  expect(refusal(await follow("confirm", tokenIn(unsubscribe_url)))).toEqual(GONE);
  await portal.ok("DELETE", `${path}/${id}`);
  await portal.ok("POST", path, { email });
  await smtp.waitForMail(email, 2);
  for (const contacts of [[{ email }], [], [{ email }]]) await app.api.ok("PUT", path, { contacts });
  await app.api.ok("POST", path, { email });
  expect([await statuses(), await recipients()]).toEqual([{ [email]: "unsubscribed" }, []]);

  await portal.ok("POST", `${path}/${id}/confirmation`);
  await follow("confirm", await mailedToken(email, 3));
  expect(await statuses()).toEqual({ [email]: "confirmed" });
  expect((await follow("unsubscribe", tokenIn(unsubscribe_url))).body).toEqual({ email, status: "unsubscribed" });
});

test("confirmation mails are limited by contact, by address and by tenant, however contacts come and go", async () => {
  /** Adds and removes until it is refused, and gives how often that went through. */
  async function timesAsked({ portal, path }: { portal: ApiClient; path: string }, address: () => string) {
    for (let asked = 0; asked < 40; asked++) {
      const answer = await portal.send("POST", path, { email: address() });
      if (answer.status !== 201) {
        expect([refusal(answer), answer.body.detail]).toEqual([TOO_MANY, expect.stringContaining("24 h")]);
        expect(await portal.all(path)).toEqual([]);
        return asked;
      }
      await portal.ok("DELETE", `${path}/${answer.body.id}`);
    }
  }
  const email = newEmail();
  const counts = [];
  for (const customer of await Promise.all(times(4, () => newCustomer())))
    counts.push(await timesAsked(customer, () => email));
  expect(counts).toEqual([3, 3, 3, 1]);
  expect(await timesAsked(await newCustomer(), newEmail)).toBe(30);
});

test("bad addresses and too many are refused by name", async () => {
  const { portal, path } = await newCustomer();
  const bad = [
    "",
    "nobody",
    "a@example.com, b@example.com",
    "a@example.com\r\nBcc: b@example.com",
    "A <a@example.com>",
  ];
  for (const email of bad) expect(refusal(await portal.send("POST", path, { email }))).toEqual(invalid("email"));
  const contacts = times(20, () => ({ email: newEmail() }));
  const set = async (list: object[]) => refusal(await app.api.send("PUT", path, { contacts: list }));
  expect(await set([contacts[0]!, { email: "nobody" }])).toEqual(invalid("contacts[1].email"));
  expect(await set([...contacts, { email: newEmail() }])).toEqual(invalid("contacts"));

  await set(contacts.slice(1));
  const racing = await Promise.all(times(3, () => app.api.send("POST", path, { email: newEmail() })));
  expect(racing.filter(({ status }) => status !== 201).map(refusal)).toEqual(times(2, () => invalid("email")));
  expect((await portal.send("POST", path, { email: newEmail() })).status).toBe(201);
});

test("a tenant cannot reach another's contact through its own path", async () => {
  const [ours, theirs] = [await newCustomer(), await newCustomer()];
  const { id } = await app.api.ok("POST", theirs.path, { email: newEmail() });
  expect(refusal(await ours.portal.send("DELETE", `${ours.path}/${id}`))).toEqual(NOT_FOUND);
});

test("with no mail server an operator can set contacts, a portal is told why it cannot, and links outlast a rekey", async () => {
  const quiet = await installationForTest({ worker: false });
  const { tenant, portal, path, statuses, recipients } = await newCustomer(quiet);
  expect([(await portal.ok("GET", "/v1/me")).sends_mail, (await app.api.ok("GET", "/v1/me")).sends_mail]).toEqual([
    false,
    true,
  ]);
  expect(refusal(await portal.send("POST", path, { email: newEmail() }))).toEqual([409, "mail_not_configured"]);
  const { email } = await quiet.api.ok("POST", path, { email: newEmail() });
  expect(await statuses()).toEqual({ [email]: "confirmed" });

  const before = await recipients();
  const newKey = "another-secret-key-0123456789abcdef0123456789";
  await rekey(quiet.services, newKey);
  const rekeyed = { ...quiet.services, cipher: createCipher(newKey) };
  expect(await recipientsOf(rekeyed.db.prisma, rekeyed, [tenant])).toEqual(before);
});
