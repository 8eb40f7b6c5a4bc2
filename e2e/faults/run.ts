import { setMaxListeners } from "node:events";
import { withClient } from "@/lib/platform/database/with-client";
import { createApiClient } from "../support/api-client";
import { ADMIN_KEY } from "../support/installation";
import { inflictAll, untilHolds, type Incident } from "./faults";
import { Journal } from "./journal";
import { addEndpoints } from "./layout";
import { publishSteadily, type Acceptance } from "./publisher";
import { reconcile, type Discrepancy, type Totals } from "./reconciliation";
import { loadRecords } from "./records";
import { measureResumptions, type Resumption } from "./resumption";
import { withRig } from "./rig";
import { expectedSeconds, planFaults } from "./schedule";

export interface Plan {
  seed: number;
  /** At least: publishing goes on until the last fault is over. */
  events: number;
  faults: number;
}

export interface Findings {
  totals: Totals;
  publishRetries: number;
  discrepancies: Discrepancy[];
  resumptions: Resumption[];
}

const DRAIN_PATIENCE_MS = 120_000;
const QUEUE_IS_EMPTY = ["ready", "later", "lease"]
  .map((table) => `not exists (select from chasqui.${table})`)
  .join(" and ");

/** Publishes through the seed's faults, lets the queue drain, and reconciles. Aborting `run` ends it early. */
export function runFaults(plan: Plan, run: AbortController, tell?: (news: string) => void): Promise<Findings> {
  return withRig(run, async (rig) => {
    const { webUrls, receivers, receiverUrls, signal } = rig;
    // Every publish that waits for a retry listens to it.
    setMaxListeners(0, signal);
    const perSecond = plan.events / expectedSeconds(plan.faults);
    const api = createApiClient(webUrls[0]!, ADMIN_KEY);
    const endpoints = await addEndpoints(api, receiverUrls, perSecond);
    const apiKey = (await api.ok("POST", "/v1/api-keys", { name: "Fault test", scope: "publish" })).key;

    const acceptances = new Journal<Acceptance>();
    const incidents: Incident[] = [];
    let faultsAreOver = false;
    let published = 0;
    const goesOn = (soFar: number): boolean => (published = soFar) < plan.events || !faultsAreOver;
    const [publishRetries] = await Promise.all([
      publishSteadily({ webUrls, apiKey, perSecond, acceptances, goesOn, signal }),
      inflictAll(rig, planFaults(plan.seed, plan.faults), (incident) => {
        incidents.push(incident);
        const { kind, target, began_at } = incident;
        tell?.(`${kind} (${target}) is over, ${Date.now() - began_at} ms after it began. ${published} events so far.`);
      }).then(() => (faultsAreOver = true)),
    ]);
    tell?.(`Published ${published} events. Waiting for the queue to drain.`);
    // What does not drain shows in the reconciliation.
    await untilHolds(rig, DRAIN_PATIENCE_MS, QUEUE_IS_EMPTY);
    await Promise.all([...rig.webs, ...rig.workers].map((member) => member.stop("SIGTERM")));
    signal.throwIfAborted();

    tell?.("Reconciling.");
    const receipts = await receivers.call("receipts", undefined);
    return withClient(rig.database.url, async (client) => {
      await loadRecords(client, { endpoints, incidents, acceptances: acceptances.pages(), receipts });
      return { publishRetries, ...(await reconcile(client)), resumptions: await measureResumptions(client) };
    });
  });
}
