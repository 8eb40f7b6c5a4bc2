// Most of an attempt's header lines are the same the world over, and too short for PostgreSQL to compress. So a known line,
// or failing that a known name, is stored as one character. Headers are read as Latin-1, and these characters lie above it.

/** Stored rows refer to these by their places. Add only at the end, and never change or remove one. */
const KNOWN_LINES = [
  // What the built-in policies send.
  "content-type: application/json",
  "user-agent: Chasqui",
  "accept: */*",
  "authorization: [masked]",
  "webhook-id: evt_",
  "webhook-event-type: ",
  "webhook-timestamp: ",
  "webhook-signature: v1,",
  "webhook-attempt: 1",
  "svix-id: evt_",
  "svix-timestamp: ",
  "svix-signature: v1,",
  "Idempotency-Key: evt_",
  // What any server says.
  "date: ",
  "content-length: 0",
  "content-type: application/json; charset=utf-8",
  "content-type: text/plain",
  "content-type: text/plain; charset=utf-8",
  "content-type: text/html",
  "content-type: text/html; charset=utf-8",
  "content-type: text/html; charset=UTF-8",
  "content-language: en",
  "transfer-encoding: chunked",
  "connection: keep-alive",
  "connection: close",
  "keep-alive: timeout=5",
  "keep-alive: timeout=",
  'etag: W/"',
  "last-modified: ",
  "location: https://",
  "retry-after: ",
  "allow: POST",
  "set-cookie: [masked]",
  "vary: Accept-Encoding",
  "vary: Origin",
  "vary: Origin, Accept-Encoding",
  "vary: rsc, next-router-state-tree, next-router-prefetch",
  "cache-control: no-cache",
  "cache-control: no-store",
  "cache-control: no-cache, private",
  "cache-control: no-cache, no-store, must-revalidate",
  "cache-control: no-cache, no-store, max-age=0, must-revalidate",
  "cache-control: max-age=0, private, must-revalidate",
  "cache-control: public, max-age=0, must-revalidate",
  "pragma: no-cache",
  "expires: 0",
  "age: 0",
  "server: nginx",
  "server: Apache",
  "server: cloudflare",
  "server: Google Frontend",
  "server: Microsoft-IIS/10.0",
  "x-powered-by: Express",
  "x-powered-by: PHP/",
  "x-powered-by: ASP.NET",
  // Security headers, as frameworks set them.
  "strict-transport-security: max-age=",
  "strict-transport-security: max-age=31536000",
  "strict-transport-security: max-age=31536000; includeSubDomains",
  "strict-transport-security: max-age=31536000; includeSubDomains; preload",
  "strict-transport-security: max-age=15552000; includeSubDomains",
  "strict-transport-security: max-age=63072000; includeSubDomains",
  "strict-transport-security: max-age=63072000; includeSubDomains; preload",
  "content-security-policy: default-src 'self'",
  "content-security-policy: default-src 'none'",
  "content-security-policy: default-src 'self';base-uri 'self';font-src 'self' https: data:;form-action 'self';frame-ancestors 'self';img-src 'self' data:;object-src 'none';script-src 'self';script-src-attr 'none';style-src 'self' https: 'unsafe-inline';upgrade-insecure-requests",
  "cross-origin-opener-policy: same-origin",
  "cross-origin-resource-policy: same-origin",
  "cross-origin-embedder-policy: require-corp",
  "origin-agent-cluster: ?1",
  "permissions-policy: ",
  "referrer-policy: no-referrer",
  "referrer-policy: same-origin",
  "referrer-policy: strict-origin-when-cross-origin",
  "x-content-type-options: nosniff",
  "x-dns-prefetch-control: off",
  "x-download-options: noopen",
  "x-frame-options: SAMEORIGIN",
  "x-frame-options: DENY",
  "x-permitted-cross-domain-policies: none",
  "x-robots-tag: noindex",
  "x-xss-protection: 0",
  "x-xss-protection: 1; mode=block",
  "access-control-allow-origin: *",
  "access-control-allow-credentials: true",
  "access-control-allow-headers: ",
  "access-control-allow-methods: ",
  "access-control-expose-headers: ",
  // Tracing and limits.
  "x-request-id: ",
  "x-correlation-id: ",
  "x-trace-id: ",
  "x-runtime: 0.",
  "x-response-time: ",
  "server-timing: ",
  "x-ratelimit-limit: ",
  "x-ratelimit-remaining: ",
  "x-ratelimit-reset: ",
  // Proxies and hosts.
  'alt-svc: h3=":443"; ma=86400',
  'alt-svc: h3=":443"; ma=2592000,h3-29=":443"; ma=2592000',
  "via: 1.1 ",
  "cf-cache-status: DYNAMIC",
  "cf-ray: ",
  'nel: {"success_fraction":0,"report_to":"cf-nel","max_age":604800}',
  'report-to: {"endpoints":[{"url":"https:\\/\\/a.nel.cloudflare.com\\/report\\/v4?s=',
  "x-cache: Miss from cloudfront",
  "x-amz-cf-id: ",
  "x-amz-cf-pop: ",
  "x-amz-apigw-id: ",
  "x-amzn-requestid: ",
  "x-amzn-trace-id: Root=1-",
  "apigw-requestid: ",
  "x-cloud-trace-context: ",
  "x-envoy-upstream-service-time: ",
  "x-vercel-cache: MISS",
  "x-vercel-id: ",
  "x-matched-path: ",
];

/** The characters from here to U+07FF take two bytes each. */
const FIRST_CODE = 0x100;
const CODE = /^[\u0100-\u07ff]/gm;

/** Each line, and its name alone. */
const PHRASES = KNOWN_LINES.flatMap((line) => [line, line.slice(0, line.indexOf(" ") + 1)]);
const CODES = new Map(PHRASES.map((phrase, place) => [phrase, String.fromCharCode(FIRST_CODE + place)]));

// In descending order, a phrase comes before any shorter one that it begins with.
const LONGEST_FIRST = [...CODES.keys()].sort().reverse();
const PHRASE = new RegExp(`^(?:${LONGEST_FIRST.map((phrase) => phrase.replace(/[^\w -]/g, "\\$&")).join("|")})`, "gm");

/** Shortens `name: value` lines for storage. */
export function packHeaders(lines: string): string {
  return lines.replace(PHRASE, (phrase) => CODES.get(phrase) ?? phrase);
}

/** Gives the lines back exactly. Lines that were never packed stay as they are. */
export function unpackHeaders(stored: string): string {
  return stored.replace(CODE, (code) => PHRASES[code.charCodeAt(0) - FIRST_CODE] ?? code);
}
