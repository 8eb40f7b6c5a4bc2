import type { SMTPServerOptions } from "smtp-server";
import { afterEach, expect, onTestFinished, test } from "vitest";
import { createCertificate } from "@/e2e/support/certificates";
import { dumpDatabase, portalOf } from "@/e2e/support/furnished-tenant";
import { startMailServer, type MailServer } from "@/e2e/support/mail-server";
import { query, times, useInstallation } from "@/e2e/support/scenario";
import { rekey } from "@/lib/domain/installation/rekey";
import { queueMail } from "@/lib/domain/mail/queue";
import { claimMail } from "@/lib/domain/mail/waiting";

// The web process has no mail settings, and goes by the workers'.
const app = await useInstallation({ worker: false });
const { prisma } = app.services.db;
await app.api.ok("PUT", "/v1/tenants/acme", { name: "Acme" });

afterEach(async () => {
  await app.stopWorkers();
  await prisma.mail.deleteMany();
});

async function mailServer(options?: SMTPServerOptions): Promise<MailServer> {
  const smtp = await startMailServer(options);
  onTestFinished(() => smtp.close());
  return smtp;
}

/** News for a contact, or with no tenant, mail for an operator. */
async function queue(to: string, subject = "Hello", tenantId: string | null = "acme"): Promise<void> {
  await query(app, "insert into chasqui.mailer values (1, now()) on conflict do nothing");
  const letter = { subject, heading: subject, blocks: [] };
  await queueMail(prisma, app.services, { to, tenantId: tenantId ?? undefined, locale: "en", letter });
}

const reply = (responseCode: number, text: string) => Object.assign(new Error(text), { responseCode });
const untilSent = () => expect.poll(() => prisma.mail.count()).toBe(0);
const makeDue = () => query(app, "update chasqui.mail set due_at = now()");
const troubles = async (api = app.api) => (await api.ok("GET", "/v1/status")).troubles;
const invite = (email: string) => app.api.ok("POST", "/v1/operator-invitations", { email, role: "admin" });
const askForReset = (email: string) => app.as(undefined).send("POST", "/api/auth/request-password-reset", { email });

test("with no mail server nothing is stored", async () => {
  expect(await invite("first@example.com")).toMatchObject({ mailed: false });
  expect((await askForReset("first@example.com")).body.code).toBe("mail_not_configured");
  expect(await prisma.mail.count()).toBe(0);
});

test("two workers send each mail once, and each contact's in order", async () => {
  const smtp = await mailServer();
  for (const subject of ["1", "2", "3"]) await Promise.all(times(6, (n) => queue(`${n}@example.com`, subject)));
  times(2, () => app.startWorker(smtp.env));
  await untilSent();
  const subjects = times(6, (n) => smtp.mailTo(`${n}@example.com`).map(({ subject }) => subject));
  expect(subjects).toEqual(times(6, () => ["1", "2", "3"]));
});

test("mail outlives a server that fails and a worker that dies, and the operator is told", async () => {
  let isDown = true;
  const smtp = await mailServer({ onConnect: (_session, done) => done(isDown ? reply(421, "Closed") : null) });
  await queue("a@example.com");
  const [abandoned] = await claimMail(prisma, 1, 50);
  app.startWorker(smtp.env);
  await expect.poll(troubles).toEqual(["mail_stuck"]);
  expect(await troubles(await portalOf(app, "acme"))).toEqual([]);
  expect(app.logs.join("")).toMatch(/421 Closed.*Cannot send mail/);
  isDown = false;
  await untilSent();
  expect(smtp.mails.map(({ messageId }) => messageId)).toEqual([`<${abandoned?.id}@example.com>`]);
  expect(await troubles()).toEqual([]);
});

test("a server that hangs keeps its mail from other workers, which send it once the connection breaks", async () => {
  let hanging = 0;
  const [hung, working] = [await startMailServer({ onData: () => void hanging++ }), await mailServer()];
  const timing = { CHASQUI_TEST_TIMING: '{"leaseMs":1000,"renewalMs":20}' };
  await queue("a@example.com");
  const worker = app.startWorker({ ...hung.env, ...timing });
  await expect.poll(() => hanging).toBe(1);
  const { due_at } = await prisma.mail.findFirstOrThrow();
  await expect.poll(() => prisma.mail.count({ where: { due_at: { gt: due_at }, attempts: 1 } })).toBe(1);
  expect(await claimMail(prisma, 1, 1000)).toEqual([]);
  await hung.close();
  await worker.stop();
  await makeDue();
  app.startWorker(working.env);
  await working.waitForMail("a@example.com");
});

test("a refused address is dropped and a deferred one waits, and neither holds up another", async () => {
  const replies: Record<string, Error> = {
    "gone@example.com": reply(550, "No such user"),
    "later@example.com": reply(450, "Greylisted"),
    "relay@example.com": reply(554, "Relay access denied"),
  };
  const smtp = await mailServer({ onRcptTo: ({ address }, _session, done) => done(replies[address]) });
  for (const to of [...Object.keys(replies), "fine@example.com"]) await queue(to);
  await queue("later@example.com", "Second");
  app.startWorker(smtp.env);
  const waiting = "select recipient, server_failed, attempts > 0 as tried from chasqui.mail order by id";
  await expect
    .poll(() => query(app, waiting))
    .toEqual([
      { recipient: "later@example.com", server_failed: false, tried: true },
      { recipient: "relay@example.com", server_failed: true, tried: true },
      { recipient: "later@example.com", server_failed: false, tried: false },
    ]);
  expect(smtp.mails.map(({ recipient }) => recipient)).toEqual(["fine@example.com"]);
});

test("a password of any characters logs in and is never logged, and an untrusted certificate gets nothing", async () => {
  const password = "hidden p@ss:/#?%ñ";
  const onAuth: SMTPServerOptions["onAuth"] = (auth, _session, done) =>
    auth.password === password ? done(null, { user: "u" }) : done(reply(535, `Not ${auth.password}`));
  const smtp = await mailServer({
    ...(await createCertificate()),
    disabledCommands: [],
    allowInsecureAuth: true,
    onAuth,
  });
  const tryWith = async (secret: string, options: string, done: () => Promise<unknown>) => {
    await makeDue();
    const CHASQUI_SMTP_URL = `smtp://u:${encodeURIComponent(secret)}@127.0.0.1:${smtp.port}${options}`;
    app.startWorker({ ...smtp.env, CHASQUI_SMTP_URL });
    await done();
    await app.stopWorkers();
  };
  const logged = (pattern: RegExp) => () => expect.poll(() => app.logs.join("")).toMatch(pattern);
  await queue("a@example.com");
  await tryWith(password, "", logged(/self.signed certificate/));
  await tryWith("hidden but wrong", "?ignoreTLS=true", logged(/login was refused \(535\)/));
  expect(smtp.mails).toEqual([]);
  await tryWith(password, "?ignoreTLS=true", () => smtp.waitForMail("a@example.com"));
  expect(app.logs.join("")).not.toContain("hidden");
});

test("a pause of everything holds customers' mail, but not operators'", async () => {
  const smtp = await mailServer();
  const pause = await app.api.ok("POST", "/v1/pauses", { reason: "Restored" });
  await queue("customer@example.com");
  await queue("operator@example.com", "Hello", null);
  app.startWorker(smtp.env);
  await smtp.waitForMail("operator@example.com");
  expect(await prisma.mail.findFirst({ where: { tenant_id: "acme" } })).toMatchObject({ attempts: 0 });
  await app.api.ok("DELETE", `/v1/pauses/${pause.id}`);
  await smtp.waitForMail("customer@example.com");
});

test("an invitation and a password reset arrive by mail, and asking reveals no account", async () => {
  const smtp = await mailServer();
  await queue("someone@example.com");
  const [withdrawn, invitation] = [await invite("no@example.com"), await invite("ops@example.com")];
  await app.api.ok("DELETE", `/v1/operator-invitations/${withdrawn.id}`);
  const tokenIn = (text = "") => /welcome#([\w-]+)/.exec(text)?.[1] ?? "";
  expect(invitation.mailed).toBe(true);
  expect((await dumpDatabase(app)).join()).not.toContain(tokenIn(invitation.url));
  app.startWorker(smtp.env);
  const redeem = (token: string) =>
    app.api.ok("POST", "/v1/operator-links/redeem", { token, name: "Ops", password: "a long password" });
  await redeem(tokenIn((await smtp.waitForMail("ops@example.com")).text));

  const ask = async (email: string) =>
    (await Promise.all(times(4, () => askForReset(email)))).map(({ status }) => status).sort();
  expect(await Promise.all([ask("ops@example.com"), ask("no@example.com")])).toEqual(
    times(2, () => [200, 200, 200, 429]),
  );
  await untilSent();
  const inspect = (token: string) => app.api.send("POST", "/v1/operator-links/inspect", { token });
  const links = await Promise.all(smtp.mailTo("ops@example.com").map(({ text }) => inspect(tokenIn(text))));
  expect(links.filter(({ status }) => status === 200)).toMatchObject([{ body: { purpose: "password_reset" } }]);
  expect(smtp.mailTo("no@example.com")).toEqual([]);
});

// Last, because the web process cannot write afterwards.
test("waiting mail survives a change of the secret key", async () => {
  const smtp = await mailServer();
  const CHASQUI_SECRET_KEY = "another-secret-key-0123456789abcdef";
  await queue("a@example.com");
  await rekey(app.services, CHASQUI_SECRET_KEY);
  app.startWorker({ ...smtp.env, CHASQUI_SECRET_KEY });
  expect(await smtp.waitForMail("a@example.com")).toMatchObject({ subject: "Hello" });
});
