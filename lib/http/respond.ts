import { STATUS_CODES, type IncomingMessage, type OutgoingHttpHeaders, type ServerResponse } from "node:http";
import { finished } from "node:stream";
import { pipeline } from "node:stream/promises";
import { LIMITS } from "@/lib/contracts/common/limits";
import { Problem, PROBLEM_STATUS, unavailable, type ProblemDocument } from "@/lib/contracts/common/problems";
import { translatorFor } from "@/lib/i18n/define-messages";
import { describeIssues } from "@/lib/i18n/describe-issues";
import type { Locale } from "@/lib/i18n/locales";
import { problemMessages } from "@/lib/i18n/messages/problems";
import { outageOf } from "@/lib/platform/database/errors";
import type { Log } from "@/lib/platform/log";
import type { Ticket } from "./admission";
import { readLocale } from "./read-request";
import { Reply, statusOf, type Route } from "./route";
import { asSvixError } from "./svix/errors";
import { isSvixUrl } from "./svix/paths";

const MAX_LISTED_ERRORS = 1000;
const MAX_ERRORS_IN_DETAIL = 5;
/** An unknown field's name is quoted back, and may be as long as the request. */
const MAX_FIELD_LENGTH = 500;
const UNREAD_BODY_GRACE_MS = 5000;
const READER_PATIENCE_MS = 30_000;

/** Adds to `headers` in place: on the publish path, copying an object is a cost that shows. */
function writeHead(response: ServerResponse, status: number, headers: OutgoingHttpHeaders): ServerResponse {
  headers["cache-control"] = "no-store";
  headers["x-content-type-options"] = "nosniff";
  return response.writeHead(status, headers);
}

function sendText(response: ServerResponse, status: number, headers: OutgoingHttpHeaders, body: string): void {
  headers["content-length"] = Buffer.byteLength(body);
  writeHead(response, status, headers).end(body);
}

/** Resolves once the client has taken the body. One that stops reading is cut off, and so gives up its ticket. */
function sendAtClientsPace(response: ServerResponse, body: Iterable<string> | AsyncIterable<string>): Promise<void> {
  const { socket } = response.req;
  response.setTimeout(READER_PATIENCE_MS, () => socket.writableLength > 0 && socket.destroy());
  return new Promise((resolve, reject) => {
    // A response that waits its turn on a connection never hears that it has closed.
    const stopWatching = finished(socket, () => reject(new Error("The client has gone")));
    void pipeline(body, response).then(resolve, reject).finally(stopWatching);
  });
}

function jsonReply(route: Route, answer: unknown): Reply {
  if (route.verbatim && !route.publishes) return Reply.verbatim(answer);
  return new Reply(JSON.stringify(answer), { "content-type": "application/json" });
}

export async function sendAnswer(
  response: ServerResponse,
  route: Route,
  answer: unknown,
  ticket: Ticket,
): Promise<void> {
  const status = (answer instanceof Reply && answer.status) || statusOf(route);
  if (status === 204 && !(answer instanceof Reply)) return void writeHead(response, status, {}).end();
  const { body, headers } = answer instanceof Reply ? answer : jsonReply(route, answer);
  if (typeof body !== "string") {
    await sendAtClientsPace(writeHead(response, status, headers), body);
  } else if (body.length <= LIMITS.lightRequestBytes) {
    sendText(response, status, headers, body);
  } else {
    const bytes = (headers["content-length"] = Buffer.byteLength(body));
    // Only a read can still be refused: anything else has been done.
    if (route.method === "GET") ticket.hold(bytes);
    await sendAtClientsPace(writeHead(response, status, headers), [body]);
  }
}

const translate = translatorFor(problemMessages);

export function describeProblem(locale: Locale, { code, values, extra }: Problem): ProblemDocument {
  const status = PROBLEM_STATUS[code];
  const errors =
    extra.issues &&
    describeIssues(locale, extra.issues.slice(0, MAX_LISTED_ERRORS))
      .slice(0, MAX_LISTED_ERRORS)
      .map(({ field, message }) => ({ field: field.slice(0, MAX_FIELD_LENGTH), message }));
  const issues = (errors ?? [])
    .slice(0, MAX_ERRORS_IN_DETAIL)
    .map(({ field, message }) => (field ? `${field}: ${message}` : message))
    .join(" ");
  const detail = translate(locale, code, { ...values, issues });
  return { type: "about:blank", title: STATUS_CODES[status] ?? "", status, code, detail, errors };
}

/** The query is left out: a search for a payload's text would be in it. */
function failureFields({ method, url = "" }: IncomingMessage, err: unknown): object {
  return { err, method, path: url.split("?")[0] };
}

function toProblem(request: IncomingMessage, error: unknown, log: Log): Problem {
  if (error instanceof Problem) return error;
  const outage = outageOf(error);
  if (outage) {
    log.warn(
      { err: error },
      outage === "database_away" ? "The database is not answering" : "The database refused a request",
    );
    return unavailable(outage);
  }
  log.error(failureFields(request, error), "A request failed");
  return new Problem("internal_error");
}

/** Closing on a client that is still sending would reset the connection before it has read the refusal. */
function discardRestOfBody(request: IncomingMessage): void {
  if (request.complete) return;
  request.resume();
  setTimeout(() => request.complete || request.destroy(), UNREAD_BODY_GRACE_MS).unref();
}

export function sendFailure(request: IncomingMessage, response: ServerResponse, error: unknown, log: Log): void {
  if (response.headersSent) {
    // A broken connection is the only way left to say that the body is not whole.
    log.warn(failureFields(request, error), "An answer was cut short");
    response.destroy();
    return;
  }
  const problem = toProblem(request, error, log);
  const document = describeProblem(readLocale(request), problem);
  const { url = "" } = request;
  const svixError = isSvixUrl(url) ? asSvixError(document, url) : undefined;
  const headers: OutgoingHttpHeaders = { "content-type": svixError ? "application/json" : "application/problem+json" };
  if (problem.extra.retryAfterSeconds !== undefined) headers["retry-after"] = String(problem.extra.retryAfterSeconds);
  if (problem.code === "unauthorized") headers["www-authenticate"] = "Bearer";
  if (problem.code === "method_not_allowed") headers.allow = String(problem.values.allowed);
  sendText(response, (svixError ?? document).status, headers, JSON.stringify(svixError?.body ?? document));
  discardRestOfBody(request);
}
