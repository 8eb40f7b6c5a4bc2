import { findHeader, type ResponseHead } from "./response-head";

/** The headers by which a firewall says that it answered in the receiver's place. */
const MARKS = [
  { header: "cf-mitigated", values: ["challenge"], cause: "firewall_cloudflare" },
  { header: "x-amzn-waf-action", values: ["challenge", "captcha"], cause: "firewall_aws" },
  { header: "x-vercel-mitigated", values: ["challenge", "deny"], cause: "firewall_vercel" },
];

/** The cause that names the firewall, if one stopped the request. AWS's does so with a 202, and none with a 200. */
export function firewallBehind(head: ResponseHead): string | null {
  if (head.status === 200) return null;
  return (
    MARKS.find(({ header, values }) => values.includes(findHeader(head, header)?.toLowerCase() ?? ""))?.cause ?? null
  );
}
