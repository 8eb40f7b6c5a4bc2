import { invocation } from "@/launcher/prebuilt.mjs";

export const LOOPBACK_NETWORKS = ["127.0.0.0/8", "::1/128"];

export interface Welcome {
  url: string;
  local: boolean;
  paused: boolean;
  setupLink: string | null;
  firstKey: string | null;
}

function setupInvitation(link: string): string {
  return `Create the first operator with this one-time link:\n\n  ${link}\n`;
}

function post(url: string, body: object): string {
  return [
    `  curl ${url.includes("[") ? `-g '${url}'` : url}`,
    `    -H "Authorization: Bearer $CHASQUI_KEY" -H 'Content-Type: application/json'`,
    `    -d '${JSON.stringify(body)}'`,
  ].join(" \\\n");
}

function firstSteps(url: string, key: string, local: boolean): string {
  const receiver = local ? "http://127.0.0.1:4000/" : "https://your-receiver.example/webhooks";
  return [
    "Your first admin API key. It is shown only this once:",
    `  export CHASQUI_KEY=${key}`,
    local
      ? `Run \`${invocation()} listen\` in another terminal. Then add it as an endpoint and publish an event:`
      : "Add an endpoint with your receiver's URL, and publish an event. For one on this machine, start with --local.",
    post(`${url}/v1/webhook-endpoints`, { tenant_id: "acme", url: receiver }),
    post(`${url}/v1/webhook-events`, { tenant_id: "acme", type: "invoice.paid", payload: { total: 10 } }) + "\n",
  ].join("\n\n");
}

export function welcome({ url, local, paused, setupLink, firstKey }: Welcome): string {
  const sections = [
    `\nChasqui is running at ${url}\n`,
    local &&
      `LOCAL MODE: deliveries to loopback (${LOOPBACK_NETWORKS.join(", ")}) are allowed for this run.\n` +
        "Anyone who can add an endpoint can reach this machine's services. Do not use --local in production.\n",
    paused && `PAUSED: events are accepted, but nothing is sent until you run: ${invocation()} resume\n`,
    setupLink && setupInvitation(setupLink),
    firstKey ? firstSteps(url, firstKey, local) : `For a new API key: ${invocation()} create-key\n`,
  ];
  return sections.filter(Boolean).join("\n");
}
