import { createServer, type Server } from "node:http";
import { expect } from "@playwright/test";
import { pino } from "pino";
import { createApiClient, type ApiClient, type Json } from "@/e2e/support/api-client";
import { createTestDatabase } from "@/e2e/support/database";
import { ADMIN_KEY, testEnvironment } from "@/e2e/support/installation";
import { freePort, READY, spawnChasqui, type ChasquiProcess } from "@/e2e/support/processes";
import { startReceiver, type Receiver, type Respond } from "@/e2e/support/receiver";
import { listenOnFreePort } from "@/cli/listen-on";
import { recipientsOf, type Recipient } from "@/lib/domain/contacts/recipients";
import { newId } from "@/lib/platform/ids";
import { openServices } from "@/lib/platform/services";
import { withClient } from "@/lib/platform/database/with-client";
import { loadSettings, type Environment } from "@/lib/platform/settings";
import { startWorker } from "@/worker/main";
import { takeSnapshot } from "./snapshot";

const LINK = /http\S+\/welcome#\S+/;

/** The real web process, and on demand a worker in this process, on a database of their own. */
export interface Site {
  url: string;
  /** The first operator's link, as the web process printed it. */
  setupLink: string;
  /** With the admin key. */
  api: ApiClient;
  startWeb(): Promise<void>;
  stopWeb(): Promise<void>;
  startWorker(): Promise<void>;
  stopWorkers(): Promise<void>;
  /** Lists a worker that sends nothing. No banner then says that none runs, to move the page when a real one starts. */
  listIdleWorker(): Promise<void>;
  /** A link to the portal of `acme`, or of `tenant`. The other fields are the API's, such as `read_only`. */
  portalLink(fields?: { tenant?: string; [field: string]: unknown }): Promise<string>;
  /** Serves a page that frames each link, on another site than Chasqui's. Gives its origin, which is not yet allowed. */
  framingSite(...links: string[]): Promise<string>;
  /** Chasqui's origin, and those of the framing sites. */
  origins: string[];
  /** Who gets the mail of `acme`, with the links that a notice would carry. */
  recipients(): Promise<Recipient[]>;
  resetLink(email: string): Promise<string>;
  /** An endpoint, of the tenant `acme` unless `fields` names another, with a receiver of its own. */
  endpoint(respond?: Respond, fields?: object): Promise<{ id: string; receiver: Receiver }>;
  /** `payload` is JSON text, and is sent as it is. */
  publish(type: string, options?: { payload?: string; tenant?: string }): Promise<Json>;
  /** Waits for the endpoint's circuit to open, then puts its next probe an hour away. */
  holdProbes(endpointId: string): Promise<void>;
  /** Stops what a test started, and puts the database back as it was when the site began. */
  reset(): Promise<void>;
  close(): Promise<void>;
}

function framingPage(links: string[]): string {
  const frames = links.map(
    (link) => `<iframe title="Webhooks" src="${link}" allow="clipboard-write"
      style="display: block; width: 100%; height: ${100 / links.length}vh; border: 0"></iframe>`,
  );
  return `<!doctype html><html lang="en"><title>Customer area</title><link rel="icon" href="data:,">
    <body style="margin: 0">${frames.join("")}`;
}

export async function startSite(settings: Environment = {}): Promise<Site> {
  const database = await createTestDatabase();
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  const env = { ...testEnvironment(database.url), PORT: String(port), ...settings };
  const api = createApiClient(url, ADMIN_KEY);
  const processes: ChasquiProcess[] = [];
  const workerStops: (() => Promise<void>)[] = [];
  const receivers: Receiver[] = [];
  const framingServers: Server[] = [];
  const origins = [url];

  async function run(args: string[], ready: RegExp): Promise<ChasquiProcess> {
    const child = spawnChasqui(args, env);
    processes.push(child);
    await child.waitForOutput(ready);
    return child;
  }

  const runWeb = () => run(["web", "--no-build"], READY.web);
  const printedLink = async (child: ChasquiProcess) => (await child.waitForOutput(LINK))[0];
  let web = await runWeb();
  const restoreSnapshot = await takeSnapshot(database.url);

  async function stopWorkers(): Promise<void> {
    await Promise.all(workerStops.splice(0).map((stop) => stop()));
  }

  async function stopHelpers(): Promise<void> {
    // Receivers go first, so that no worker waits out a request that hangs.
    await Promise.all(receivers.splice(0).map((receiver) => receiver.close()));
    await stopWorkers();
    for (const server of framingServers.splice(0)) server.close().closeAllConnections();
  }

  return {
    url,
    api,
    setupLink: await printedLink(web),
    startWeb: async () => void (web = await runWeb()),
    stopWeb: async () => void (await web.stop()),
    async startWorker() {
      const services = openServices(loadSettings(env), pino({ enabled: false }));
      const worker = startWorker(services);
      workerStops.push(() => worker.stop().then(() => services.close()));
    },
    stopWorkers,
    async listIdleWorker() {
      const insert = `insert into chasqui.worker (id, host, concurrency, in_flight, seen_at, keeps_routines)
        values ($1, 'idle', 1, 0, now() + '1 hour', true)`;
      await withClient(database.url, (client) => client.query(insert, [newId("wrk")]));
    },
    portalLink: async ({ tenant = "acme", ...fields } = {}) =>
      (await api.ok("POST", `/v1/tenants/${encodeURIComponent(tenant)}/portal-sessions`, fields)).url,
    origins,
    async framingSite(...links) {
      const server = createServer((_, response) =>
        response.setHeader("content-type", "text/html").end(framingPage(links)),
      );
      framingServers.push(server);
      // To a browser, localhost and 127.0.0.1 are different sites.
      const origin = `http://localhost:${await listenOnFreePort(server)}`;
      origins.push(origin);
      return origin;
    },
    async recipients() {
      const services = openServices(loadSettings(env), pino({ enabled: false }));
      return recipientsOf(services.db.prisma, services, ["acme"]).finally(() => services.close());
    },
    resetLink: async (email) => printedLink(await run(["reset-password", email], LINK)),
    async endpoint(respond, fields) {
      const receiver = await startReceiver(respond);
      receivers.push(receiver);
      const body = { tenant_id: "acme", url: `${receiver.url}/webhooks`, ...fields };
      return { id: (await api.ok("POST", "/v1/webhook-endpoints", body)).id, receiver };
    },
    publish(type, { payload = '{"total":10}', tenant = "acme" } = {}) {
      const fields = JSON.stringify({ tenant_id: tenant, type });
      return api.ok("POST", "/v1/webhook-events", `${fields.slice(0, -1)},"payload":${payload}}`);
    },
    async holdProbes(endpointId) {
      const postpone = `update chasqui.circuit set next_probe_at = now() + '1 hour', next_look_at = now() + '1 hour'
        where endpoint_id = $1 and opened_at is not null`;
      await withClient(database.url, (client) =>
        expect.poll(async () => (await client.query(postpone, [endpointId])).rowCount).toBe(1),
      );
    },
    async reset() {
      await stopHelpers();
      origins.length = 1;
      await restoreSnapshot();
    },
    async close() {
      await stopHelpers();
      await Promise.all(processes.map((child) => child.stop("SIGKILL")));
      await database.drop();
    },
  };
}
