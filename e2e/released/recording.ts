import type { Answer, Json } from "@/e2e/support/api-client";
import type { Environment } from "@/lib/platform/settings";

/** Relative to the project. It has a folder for each release, named after its commit. */
export const FIXTURES = "e2e/released/fixtures";
export const DUMP_FILE = "database.sql.gz";
export const RECORDING_FILE = "recording.json";

/** The role that the dump lets call `chasqui.publish`. */
export const APPLICATION_ROLE = "released_shop";

/** A GET, and what the release answered. */
export interface Reading {
  /** A key of `credentials.tokens`. */
  caller: string;
  path: string;
  status: number;
  body: Json;
}

/** A POST with an idempotency key, and its first answer. */
export interface IdempotentCall {
  path: string;
  key: string;
  body: object;
  answer: Json;
}

/** A request that the release had yet to make. */
export interface Owed {
  path: string;
  body: string;
  /** Some of its headers, by their names in lower case. */
  headers: Record<string, string>;
  /** Each must verify it as a Standard Webhook. Any other kind of signature is among the headers. */
  secrets: string[];
}

export interface Credentials {
  /** API keys and portal tokens, by a name for their holder. */
  tokens: Record<string, string>;
  operator: { email: string; password: string; session: string };
  invitation: { email: string; token: string };
}

/** What a release left behind, besides its database. */
export interface Recording {
  recordedAt: string;
  env: Environment;
  /** The origin of every endpoint's URL. */
  receiverUrl: string;
  credentials: Credentials;
  calls: { publish: IdempotentCall; createEndpoint: IdempotentCall };
  /** An event that is still in the outbox, as the arguments of `chasqui.publish`, and the id that it was given. */
  outbox: { tenant: string; type: string; payload: string; key: string; id: string };
  owed: Owed[];
  readings: Reading[];
}

/** A payload is read as text, because parsing it would hide a change to its digits or spaces. */
export function bodyOf(path: string, answer: Answer): Json {
  return path.endsWith("/payload") && answer.status === 200 ? answer.text : answer.body;
}
