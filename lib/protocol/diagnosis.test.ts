import { expect, test } from "vitest";
import { diagnose, type DiagnosedAttempt } from "./diagnosis";

const failed: DiagnosedAttempt = {
  status: "failed",
  error: "http_status",
  cause: null,
  responseStatus: null,
  bodyDropped: false,
};

test.each<[Partial<DiagnosedAttempt>, string, string]>([
  [{ responseStatus: 202 }, "only 200", "solo acepta 200"],
  [{ responseStatus: 301, error: "redirect" }, "final URL", "URL final"],
  [{ responseStatus: 302, error: "redirect" }, "redirects: accept", "redirects: accept"],
  [{ responseStatus: 403, cause: "firewall_cloudflare" }, "firewall (Cloudflare)", "cortafuegos (Cloudflare)"],
  [{ responseStatus: 202, cause: "firewall_aws" }, "firewall (AWS WAF)", "cortafuegos (AWS WAF)"],
  [{ error: "connection", cause: "EMFILE" }, "lack of sockets", "falta de sockets"],
  [{ error: "connection", cause: "proxy_EMFILE" }, "lack of sockets", "falta de sockets"],
  [{ error: "connection", cause: "midway_EMFILE" }, "own side (EMFILE)", "fallo propio (EMFILE)"],
  [{ error: "connection", cause: "proxy_closed" }, "sender's proxy made no", "proxy del emisor no logró"],
  [{ error: "connection", cause: "unreadable_secrets" }, "could not decrypt", "no pudo descifrar"],
  [{ error: "connection", cause: "cannot_sign" }, "could not sign", "no pudo firmar"],
  [{ error: "connection", cause: "preparation_failed" }, "could not build", "no pudo construir"],
  [{ responseStatus: 422 }, "parser", "campos"],
  [{ responseStatus: 401 }, "raw body", "secreto"],
  [{ responseStatus: 410 }, "path", "ruta"],
  [{ responseStatus: 409 }, "deduplication", "duplicados"],
  [{ responseStatus: 413 }, "size", "tamaño"],
  [{ responseStatus: 429 }, "rate limit", "capacidad"],
  [{ responseStatus: 503 }, "event id", "id del evento"],
  [{ responseStatus: 418 }, "418", "418"],
  [{ error: "timeout", cause: "response_timeout" }, "answer first", "responder primero"],
  [{ error: "timeout", cause: "connect_timeout" }, "firewall", "cortafuegos"],
  [{ error: "dns", cause: "ENOTFOUND" }, "spelling", "registros DNS"],
  [{ error: "dns", cause: "ESERVFAIL" }, "ESERVFAIL", "ESERVFAIL"],
  [{ error: "connection", cause: "ECONNREFUSED" }, "port", "puerto"],
  [{ error: "connection", cause: "proxy_ECONNREFUSED" }, "sender's proxy", "proxy del emisor"],
  [{ error: "connection", cause: "proxy_CERT_HAS_EXPIRED" }, "not the receiver's", "no es del receptor"],
  [{ error: "connection", cause: "proxy_403" }, "sender's proxy does not allow", "proxy del emisor no permite"],
  [{ error: "connection", cause: "proxy_407" }, "CHASQUI_PROXY_URL", "CHASQUI_PROXY_URL"],
  [{ error: "connection", cause: "proxy_502" }, "sender's proxy made no", "proxy del emisor no logró"],
  [{ error: "timeout", cause: "proxy_timeout" }, "sender's proxy made no", "proxy del emisor no logró"],
  [{ error: "tls", cause: "CERT_HAS_EXPIRED" }, "expired", "vencido"],
  [{ error: "blocked_address", cause: "private_address" }, "CHASQUI_ALLOW_NETWORKS", "CHASQUI_ALLOW_NETWORKS"],
  [{ error: "blocked_address", cause: "plain_http" }, "CHASQUI_ALLOW_HTTP", "CHASQUI_ALLOW_HTTP"],
  [{ error: "redirect", cause: "too_many_hops" }, "loop", "bucle"],
  [{ error: "backlog_full" }, "max_pending", "max_pending"],
  [{ status: "sent", error: null }, "No outcome", "No hay un resultado"],
  [{ status: "acknowledged", error: null, bodyDropped: true }, "GET", "GET"],
  [{ responseStatus: 405, bodyDropped: true }, "GET", "GET"],
])("explains %j", (attempt, english, spanish) => {
  expect(diagnose("en", { ...failed, ...attempt })).toContain(english);
  expect(diagnose("es", { ...failed, ...attempt })).toContain(spanish);
});

test.each(["queued", "acknowledged"] as const)("an attempt that is %s needs no explanation", (status) => {
  expect(diagnose("en", { ...failed, status, error: null })).toBeNull();
});
