import type { Json } from "@/e2e/support/api-client";
import type { Installation } from "@/e2e/support/installation";
import type { Receiver } from "@/e2e/support/receiver";
import { until } from "@/e2e/support/until";

/** An endpoint, with a path of its own at the receiver. */
export interface Hook {
  id: string;
  secret: string;
  /** The one type of event that it takes. */
  type: string;
  path: string;
  /** What the receiver answers it from now on. */
  answer: number | "nothing";
  /** Calls a path at or below the endpoint's own. */
  call(method: string, below: string, body?: object): Promise<Json>;
  /** `body` is the payload's text. */
  publish(headers?: Record<string, string>): Promise<{ event: Json; body: string }>;
  /** Publishes and waits for the first attempt's result. */
  attempt(): Promise<{ event: Json; body: string }>;
}

export interface Stage {
  app: Installation;
  receiver: Receiver;
  hook(name: string, answer: Hook["answer"], fields?: Json): Promise<Hook>;
  /** Waits until `select from <source>` finds a row. */
  untilFound(source: string): Promise<void>;
}

export const TENANT = "acme";

export async function setStage(app: Installation): Promise<Stage> {
  const hooks: Hook[] = [];
  const receiver = await app.receiver(({ path }, response) => {
    const answer = hooks.find((hook) => hook.path === path)?.answer ?? 200;
    if (answer !== "nothing")
      response.writeHead(answer, { "content-type": "text/plain" }).end(`Respuesta nº ${answer}`);
  });
  let serial = 0;

  async function hook(name: string, answer: Hook["answer"], fields: Json = {}): Promise<Hook> {
    const { path = `/${name}`, credentials = "", tenant_id = TENANT, ...rest } = fields;
    const type = `order.${name}`;
    const url = receiver.url.replace("//", `//${credentials}`) + path;
    const { id, secret } = await app.endpoint(url, { tenant_id, event_types: [type], ...rest });
    const made: Hook = {
      id,
      secret,
      type,
      path,
      answer,
      call: (method, below, body) =>
        app.api.ok(method, `/v1/webhook-endpoints/${id}${below}`, body, { "idempotency-key": `call-${++serial}` }),
      async publish(headers) {
        const body = `{"n": ${++serial}, "total": 12345678901234567890.10, "note": "año 🦙"}`;
        const text = `{"tenant_id":"${tenant_id}","type":"${type}","channels":["lima"],"payload":${body}}`;
        return { event: await app.api.ok("POST", "/v1/webhook-events", text, headers), body };
      },
      attempt: () => made.publish({ prefer: "wait=30" }),
    };
    hooks.push(made);
    return made;
  }

  return {
    app,
    receiver,
    hook,
    untilFound: (source) =>
      until(source, async () => (await app.services.db.pool.query(`select from ${source}`)).rows.length > 0),
  };
}
