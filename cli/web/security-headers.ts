import type { Services } from "@/lib/platform/services";
import { getPortalSettings } from "@/lib/domain/portal/settings";

const PORTAL_PAGE = /^\/portal(?:[/?]|$)/;

async function allowedFramers(services: Services, target: string): Promise<string[]> {
  if (!PORTAL_PAGE.test(target)) return [];
  try {
    return (await getPortalSettings(services)).origins;
  } catch (error) {
    // The page is still served, so that outside a frame it can tell of the outage.
    services.log.warn({ err: error }, "The portal's origins could not be read, so this page cannot be framed");
    return [];
  }
}

/** The headers of every page. Only the portal can be framed, and only by the origins in its settings. */
export async function securityHeaders(services: Services, target: string): Promise<Map<string, string>> {
  const framers = await allowedFramers(services, target);
  const policy = [
    "default-src 'self'",
    // Next starts a page from inline scripts, and in development React rebuilds call stacks with eval.
    `script-src 'self' 'unsafe-inline'${process.env.NODE_ENV === "development" ? " 'unsafe-eval'" : ""}`,
    "style-src 'self' 'unsafe-inline'",
    "img-src 'self' data:",
    "object-src 'none'",
    "base-uri 'none'",
    "form-action 'self'",
    `frame-ancestors ${framers.join(" ") || "'none'"}`,
  ];
  const headers = new Map([
    ["Content-Security-Policy", policy.join("; ")],
    ["X-Content-Type-Options", "nosniff"],
    ["Referrer-Policy", "same-origin"],
  ]);
  if (framers.length === 0) headers.set("X-Frame-Options", "DENY");
  return headers;
}
