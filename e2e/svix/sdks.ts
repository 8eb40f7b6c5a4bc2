import { readFileSync } from "node:fs";
import * as first from "svix";
import * as second from "svix-2";
import { expect } from "vitest";
import type { Json } from "@/e2e/support/api-client";
import { ADMIN_KEY, type Installation } from "@/e2e/support/installation";
import { newTenant } from "@/e2e/support/scenario";

// 2.x declares Node 22, but uses nothing that 20 lacks, so every run tests both.
export const SDKS = [
  { version: "1.x", name: "svix", library: first, upsert: "update", setHeaders: "updateHeaders", types: "filterTypes" },
  { version: "2.x", name: "svix-2", library: second, upsert: "upsert", setHeaders: "setHeaders", types: "eventTypes" },
] as const;
export type Sdk = (typeof SDKS)[number];

/** The only way that these tests make a client, so that none can reach Svix itself. The two versions' types differ. */
export function clientOf({ library }: Sdk, app: Installation, key = ADMIN_KEY, options: object = {}): Json {
  return new library.Svix(key, { ...options, serverUrl: app.url });
}

export async function newApplication(svix: Json): Promise<string> {
  return (await svix.application.create({ name: "Acme", uid: newTenant() })).id;
}

export function sampleMessage(fields: object = {}): Json {
  return { eventType: "invoice.paid", payload: { total: 10 }, ...fields };
}

/** The status of a call that fails, then its code or the places that it names. */
export async function failure(call: Promise<unknown>): Promise<(string | number)[]> {
  const { code, body }: Json = await call.then(
    () => expect.unreachable("The call succeeded"),
    (error: unknown) => error,
  );
  return describeError(code, typeof body === "string" ? JSON.parse(body) : body);
}

/** It also checks that the body has one of Svix's two shapes. */
export function describeError(status: number, body: Json): (string | number)[] {
  const text = expect.stringMatching(/\w/);
  if (status !== 422) {
    expect(body).toEqual({ code: text, detail: text });
    return [status, body.code];
  }
  const item = { loc: expect.any(Array), msg: text, type: text };
  expect(body).toEqual({ detail: body.detail.map(() => item) });
  return [status, ...body.detail.map(({ loc }: Json) => loc.join("."))];
}

/** Every item of a list, by its iterators. */
export async function walk(list: (page: object) => Promise<Json>, limit = 2): Promise<Json[]> {
  const items: Json[] = [];
  for (let iterator, done = false; !done;) {
    const page: Json = await list({ limit, iterator });
    items.push(...page.data);
    ({ iterator, done } = page);
  }
  return items;
}

export function sourceOf({ name }: Sdk, path: string): string {
  return readFileSync(new URL(`../../node_modules/${name}/src/${path}`, import.meta.url), "utf8");
}

const IS_OF_TYPE: Record<string, (value: Json) => boolean> = {
  string: (value) => typeof value === "string",
  number: Number.isInteger,
  boolean: (value) => typeof value === "boolean",
  Date: (value) => value instanceof Date && value.getTime() > 0,
  "string[]": Array.isArray,
  "{ [key: string]: string }": (value) => Object.values(value).every(IS_OF_TYPE.string!),
};

/** Checks an answer against its model in the SDK, as the SDKs of stricter languages do. Gives the answer. */
export function strictly(sdk: Sdk, model: string, answer: Json): Json {
  const [declaration = ""] = sourceOf(sdk, `models/${model}.ts`).split("export const");
  const fields = [...declaration.matchAll(/^ {2}(\w+)(\??): (.+?)( \| null)?;$/gm)];
  expect(fields.length).toBeGreaterThan(0);
  for (const [, name = "", optional, type = "", nullable] of fields) {
    const value = answer[name];
    const fits = value == null ? Boolean(optional || nullable) : (IS_OF_TYPE[type]?.(value) ?? true);
    expect(fits, `${model}.${name} is ${JSON.stringify(value)}`).toBe(true);
  }
  return answer;
}
