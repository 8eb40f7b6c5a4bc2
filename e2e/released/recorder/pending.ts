import { APPLICATION_ROLE, type Owed, type Recording } from "@/e2e/released/recording";
import { until } from "@/e2e/support/until";
import { TENANT, type Hook, type Stage } from "./stage";

/** Their retries come only when the test skips to them. */
const HOURLY = { retry: { delays_seconds: [3600, 3600] } };

function owedTo({ path, secret }: Hook, { body }: { body: string }, rest?: Partial<Owed>): Owed {
  return { path, body, headers: {}, secrets: [secret], ...rest };
}

/** Retries whose signatures do not change with time, so each must repeat that of its first attempt. */
async function retryWithOwnSignatures({ app, hook, receiver }: Stage): Promise<Owed[]> {
  const signature = {
    algorithm: "sha512",
    key: "text",
    content: "v0:{body}",
    encoding: "base64",
    format: "{signature}",
  };
  const policies = [
    { name: "frozen", extends: "pruff", ...HOURLY },
    { name: "recipe", signature, headers: { signature: "X-Webhook-Signature" }, ...HOURLY },
  ];
  const owed: Owed[] = [];
  for (const policy of policies) {
    const failing = await hook(policy.name, 500, { policy: await app.policy(policy), secret: "a secret of our own" });
    const published = await failing.attempt();
    const first = receiver.requests.find(({ path }) => path === failing.path);
    // Under the recipe, the new secret does not sign until the overlap ends.
    await failing.call("POST", "/secret/rotate", { overlap_seconds: 3600 });
    const headers = { "x-webhook-signature": String(first?.headers["x-webhook-signature"]) };
    owed.push(owedTo(failing, published, { headers, secrets: [] }));
  }
  return owed;
}

async function holdRetry({ hook }: Stage): Promise<Owed> {
  const paused = await hook("paused", 500);
  const published = await paused.attempt();
  await paused.call("POST", "/deactivate", { reason: "Maintenance" });
  return owedTo(paused, published);
}

/** Its policy leaves room for two of the four at a time, so it stops half-way while the receiver hangs. */
async function startBulkReplay({ app, hook, untilFound }: Stage): Promise<Owed[]> {
  const once = { retry: { delays_seconds: [] }, max_pending: 4, replay_cooldown_seconds: 0, timeout_seconds: 300 };
  const replayed = await hook("replayed", 500, { policy: await app.policy({ name: "once", ...once }) });
  const since = new Date();
  const owed: Owed[] = [];
  while (owed.length < 4) owed.push(owedTo(replayed, await replayed.attempt()));
  replayed.answer = "nothing";
  await replayed.call("POST", "/replays", { since, reason: "Outage" });
  await untilFound("chasqui.bulk_replay where replayed = 2");
  return owed;
}

async function publishFromSql({ app }: Stage, { type }: Hook): Promise<Recording["outbox"]> {
  const { pool } = app.services.db;
  const event = { tenant: TENANT, type, payload: '{"from": "SQL"}', key: "from-sql" };
  await pool.query(`create role ${APPLICATION_ROLE}; grant execute on function chasqui.publish to ${APPLICATION_ROLE}`);
  const { rows } = await pool.query("select chasqui.publish($1, $2, $3::text, $4) as id", Object.values(event));
  return { ...event, id: rows[0].id };
}

/** Leaves work at every stage of the queue, as a crash of the only worker does. */
export async function leaveWorkPending(
  stage: Stage,
  killWorker: () => Promise<unknown>,
): Promise<Pick<Recording, "outbox" | "owed">> {
  const { app, hook, receiver, untilFound } = stage;
  const owed = [...(await retryWithOwnSignatures(stage)), await holdRetry(stage), ...(await startBulkReplay(stage))];

  // A 410 opens a circuit at once.
  const policy = await app.policy({ name: "hourly", ...HOURLY });
  const [gone, moved] = [await hook("gone", 410, { policy }), await hook("moved", 410, { policy })];
  owed.push(owedTo(gone, await gone.attempt()), owedTo(moved, await moved.attempt(), { path: "/elsewhere" }));
  await untilFound("chasqui.outage where announced");
  await untilFound("chasqui.loss_total where announced_at is not null");
  await untilFound("chasqui.delivery where tenant_id = '_operator' having every(status = 'delivered')");

  const busy = await hook("busy", "nothing", {
    credentials: "ana:s%40fe-passw0rd@",
    headers: { "X-Token": "a-token-of-the-customer" },
    rate_limit_per_second: 100,
  });
  const rotated = await busy.call("POST", "/secret/rotate", { overlap_seconds: 3600 });
  const toBusy = {
    headers: { authorization: `Basic ${btoa("ana:s@fe-passw0rd")}`, "x-token": "a-token-of-the-customer" },
    secrets: [busy.secret, rotated.secret],
  };
  owed.push(owedTo(busy, await busy.publish(), toBusy));
  await until("the request in flight", () => receiver.requests.some(({ path }) => path === busy.path));

  // The worker dies in the second between storing a result and adding it to the statistics.
  const flaky = await hook("flaky", 503);
  await untilFound("chasqui.tally having count(*) = 0");
  owed.push(owedTo(flaky, await flaky.attempt()));
  await killWorker();

  owed.push(owedTo(busy, await busy.publish(), toBusy), owedTo(gone, await gone.publish()));
  await moved.call("PATCH", "", { url: `${receiver.url}/elsewhere` });
  const full = await hook("full", 200, { policy: await app.policy({ name: "capped", max_pending: 1 }) });
  owed.push(owedTo(full, await full.publish()));
  await full.publish();
  const outbox = await publishFromSql(stage, busy);
  owed.push(owedTo(busy, { body: outbox.payload }, toBusy));

  // Once these have passed, no answer changes with the clock for most of an hour.
  await untilFound("chasqui.lease having every(expires_at < now())");
  await untilFound("chasqui.later having every(due_at not between now() and now() + interval '30 minutes')");
  return { outbox, owed };
}
