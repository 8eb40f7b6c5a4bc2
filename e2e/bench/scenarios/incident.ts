import { addPending } from "@/e2e/bench/backlog";
import { addHistory } from "@/e2e/bench/history";
import type { Figure, Scenario } from "@/e2e/bench/scenario";
import { timed } from "@/e2e/bench/workload";
import { type Deployment, withDeployment } from "../deployment";
const ENDPOINTS = 3000;
const DELIVERIES = 1_000_000;
const TIMES = 5;

async function slowest(label: string, call: () => Promise<number>): Promise<Figure> {
  const times: number[] = [];
  while (times.length < TIMES) times.push(await call());
  return { label: `${label}, slowest of ${TIMES}`, value: Math.max(...times), unit: "ms" };
}

function timePause({ api }: Deployment, label: string): Promise<Figure> {
  return slowest(label, async () => {
    let id = "";
    const ms = await timed(async () => ({ id } = await api.ok("POST", "/v1/pauses", { reason: "Benchmark" })));
    await api.ok("DELETE", `/v1/pauses/${id}`);
    return ms;
  });
}

function timeDryRun({ api }: Deployment, action: string, filter: object): Promise<Figure> {
  return slowest(`Dry run of ${action} over a million`, () =>
    timed(async () => {
      const { total } = await api.ok("POST", "/v1/bulk-operations", { action, filter, dry_run: true });
      if (total < 0.95 * DELIVERIES) throw new Error(`The dry run of ${action} counted only ${total}`);
    }),
  );
}

/** Pausing and dry runs, on a history of a million deliveries and then with a million more that are due. */
export const incident: Scenario = (rig) =>
  withDeployment(async (deployment) => {
    const [id] = await deployment.addEndpoints(`${rig.receiverUrl}/slow`, ENDPOINTS);
    await addHistory(deployment, DELIVERIES);
    const figures = [
      await timePause(deployment, "A pause with no backlog"),
      await timeDryRun(deployment, "replay", { status: ["delivered", "failed"] }),
      await timeDryRun(deployment, "withdraw", { trigger: "automatic" }),
    ];
    await addPending(deployment, id!, DELIVERIES, "due");
    return [
      ...figures,
      await timePause(deployment, "A pause with a million due"),
      await timeDryRun(deployment, "cancel", { type: "backlog" }),
    ];
  });
