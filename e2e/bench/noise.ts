import { copyEndpoint } from "@/e2e/support/copy-endpoint";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { once } from "node:events";
import { Client } from "undici";
import { until } from "../support/until";
import type { Deployment } from "./deployment";
import { inParallel, machineNow } from "./workload";

const NOISY = "noisy";
const LONGEST_FLOOD_MS = 60_000;

/** The noisy tenant's receiver. It answers after `delayMs`, or never. */
export class NoisyReceiver {
  delayMs: number | "never" = 0;
  requests = 0;
  private readonly server: Server = createServer({ keepAliveTimeout: 60_000 }, (request, response) => {
    request.resume().on("end", () => {
      this.requests += 1;
      if (this.delayMs === 0) response.end();
      else if (this.delayMs !== "never") setTimeout(() => response.end(), this.delayMs).unref();
    });
  });

  async listen(): Promise<string> {
    await once(this.server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
    return `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  reach(requests: number): Promise<void> {
    return until(`${requests} requests`, async () => this.requests >= requests, { patienceMs: 120_000 });
  }

  close(): void {
    this.server.close().closeAllConnections();
  }
}

export interface Stage {
  deployment: Deployment;
  receiver: NoisyReceiver;
  receiverUrl: string;
  /** Ends a flood. */
  signal: AbortSignal;
}

/** Resolves once the noise is at its height. */
type Noise = (stage: Stage) => Promise<unknown>;

function addEndpoints({ deployment, receiverUrl }: Stage, count: number): Promise<void> {
  return inParallel(count, 4, () =>
    deployment.api.ok("POST", "/v1/webhook-endpoints", { tenant_id: NOISY, url: receiverUrl }),
  );
}

function batchOf(count: number, payload: object = {}, tenantOf: (index: number) => string = () => NOISY): string {
  const events = Array.from({ length: count }, (_, index) => ({ tenant_id: tenantOf(index), type: "noise", payload }));
  return JSON.stringify({ events });
}

function publish({ deployment }: Stage, batch: string): Promise<unknown> {
  return deployment.api.ok("POST", "/v1/webhook-events/batch", batch);
}

/** Keeps this many calls in progress, repeating each the moment that it is answered or refused. */
function flood(
  { deployment, signal }: Stage,
  calls: number,
  call: { path: string; key?: string; body?: string },
): void {
  const { path, key, body } = call;
  const headers = { "content-type": "application/json", ...(key && { authorization: `Bearer ${key}` }) };
  const endsAt = machineNow() + LONGEST_FLOOD_MS;
  void inParallel(calls, calls, async () => {
    const client = new Client(deployment.url);
    signal.addEventListener("abort", () => void client.destroy());
    while (!signal.aborted && machineNow() < endsAt) {
      const answering = client.request({ method: body ? "POST" : "GET", path, headers, body });
      await answering.then((answer) => answer.body.dump({ limit: Number.MAX_SAFE_INTEGER })).catch(() => undefined);
    }
  });
}

/** A read-only portal link, on a history of 20,000 deliveries. */
function reading(calls: number, path: string): Noise {
  return async (stage) => {
    await addEndpoints(stage, 1);
    for (let batch = 0; batch < 20; batch++) await publish(stage, batchOf(1000, { note: "x".repeat(1000) }));
    await stage.receiver.reach(20_000);
    const { token } = await stage.deployment.api.ok("POST", `/v1/tenants/${NOISY}/portal-sessions`, {
      read_only: true,
    });
    flood(stage, calls, { path, key: token });
  };
}

export const NOISES: Record<string, Noise> = {
  async "12 busy endpoints start to hang"(stage) {
    await addEndpoints(stage, 12);
    await publish(stage, batchOf(100));
    await stage.receiver.reach(1200);
    stage.receiver.delayMs = "never";
    await publish(stage, batchOf(100));
    await stage.receiver.reach(1700);
  },
  async "100 slow endpoints get ten events of 2 MiB"(stage) {
    await addEndpoints(stage, 100);
    stage.receiver.delayMs = 20_000;
    await publish(stage, batchOf(10, ["x".repeat(2 * 1024 * 1024)]));
    await stage.receiver.reach(40);
  },
  async "1,100 endpoints that answered once all hang"(stage) {
    const { deployment, receiver, receiverUrl } = stage;
    const { id } = await deployment.api.ok("POST", "/v1/webhook-endpoints", { tenant_id: NOISY, url: receiverUrl });
    await copyEndpoint(deployment, id, NOISY, 1100, receiverUrl);
    const toEach = (): Promise<unknown> =>
      Promise.all(
        [1, 551].map((first) =>
          publish(
            stage,
            batchOf(550, {}, (index) => `${NOISY}-${first + index}`),
          ),
        ),
      );
    await toEach();
    await receiver.reach(1100);
    receiver.delayMs = "never";
    for (let round = 0; round < 5; round++) await toEach();
    await receiver.reach(2200);
  },
  async "24 batches of 100 events to 100 endpoints"(stage) {
    await addEndpoints(stage, 100);
    flood(stage, 24, { path: "/v1/webhook-events/batch", key: stage.deployment.publishKey, body: batchOf(100) });
  },
  "500 payload searches": reading(500, "/v1/deliveries?q=absent"),
  "900 lists": reading(900, "/v1/deliveries?limit=250"),
  "30 CSV exports": reading(30, "/v1/deliveries?format=csv"),
  async "900 refused sign-ins"(stage) {
    const body = JSON.stringify({ email: "nobody@example.com", password: "not the password" });
    flood(stage, 900, { path: "/api/auth/sign-in/email", body });
  },
};
