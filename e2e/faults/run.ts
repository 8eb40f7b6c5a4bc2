import { setMaxListeners } from "node:events";
import { withClient } from "@/lib/platform/database/with-client";
import { createApiClient } from "../support/api-client";
import { ADMIN_KEY } from "../support/installation";
import { inflictAll, until, type Incident } from "./faults";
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
export function runFaults(
  plan: Plan,
  run: AbortController,
  onIncident?: (incident: Incident) => void,
): Promise<Findings> {
  return withRig(run, async (rig) => {
    const { webUrls, receivers, receipts, signal } = rig;
    // Every publish that waits for a retry listens to it.
    setMaxListeners(0, signal);
    const perSecond = plan.events / expectedSeconds(plan.faults);
    const api = createApiClient(webUrls[0]!, ADMIN_KEY);
    const receiverUrls = receivers.map((receiver) => receiver.url);
    const endpoints = await addEndpoints(api, receiverUrls, perSecond);
    const apiKey = (await api.ok("POST", "/v1/api-keys", { name: "Fault test", scope: "publish" })).key;

    const acceptances = new Journal<Acceptance>();
    const incidents: Incident[] = [];
    let faultsAreOver = false;
    const goesOn = (published: number): boolean => published < plan.events || !faultsAreOver;
    const [publishRetries] = await Promise.all([
      publishSteadily({ webUrls, apiKey, perSecond, acceptances, goesOn, signal }),
      inflictAll(rig, planFaults(plan.seed, plan.faults), (incident) => {
        incidents.push(incident);
        onIncident?.(incident);
      }).then(() => (faultsAreOver = true)),
    ]);
    // What does not drain shows in the reconciliation.
    await until(rig, DRAIN_PATIENCE_MS, QUEUE_IS_EMPTY);
    await Promise.all([...rig.webs, ...rig.workers].map((member) => member.stop("SIGTERM")));
    signal.throwIfAborted();

    return withClient(rig.database.url, async (client) => {
      await loadRecords(client, { endpoints, incidents, acceptances, receipts });
      return { publishRetries, ...(await reconcile(client)), resumptions: await measureResumptions(client) };
    });
  });
}
