import type { OperationRequestBodyContent, PathsWithMethod, SuccessResponseJSON } from "openapi-typescript-helpers";
import type { Page } from "@/lib/contracts/common/pages";
import type { paths } from "./generated/api";

type Method = "get" | "post" | "put" | "patch" | "delete";

/** Every route in the OpenAPI document, written like `GET /v1/tenants/{id}`. */
export type Route = { [M in Method]: `${Uppercase<M>} ${PathsWithMethod<paths, M>}` }[Method];
export type ReadRoute = Extract<Route, `GET ${string}`>;
export type WriteRoute = Exclude<Route, ReadRoute>;

type Operation<R extends Route> = R extends `${infer M} ${infer Path extends keyof paths}`
  ? NonNullable<paths[Path][Lowercase<M> & Method]>
  : never;

type OrElse<Value, Fallback> = [NonNullable<Value>] extends [never] ? Fallback : NonNullable<Value>;
type Given<R extends Route, Place extends "path" | "query"> = OrElse<Operation<R>["parameters"][Place], unknown>;
type NullIfOptional<Fields> = {
  [Name in keyof Fields]: Fields[Name] | (undefined extends Fields[Name] ? null : never);
};

/** Those of the path and those of the query, in one object. One that is null is left out. */
export type Params<R extends Route> = keyof (Given<R, "path"> & Given<R, "query">) extends never
  ? Record<string, never>
  : NullIfOptional<Given<R, "path"> & Given<R, "query">>;

/** TypeScript alone would refuse an unknown name only in an object that is written in the call itself. */
export type OnlyParams<R extends Route, Passed> = Passed &
  NoInfer<Record<Exclude<keyof Passed, keyof Params<R>>, never>>;

export type Body<R extends Route> = OrElse<OperationRequestBodyContent<Operation<R>>, void>;
export type Answer<R extends Route> = OrElse<SuccessResponseJSON<Operation<R>>, void>;

type Items = {
  [R in ReadRoute as Answer<R> extends Page<unknown> ? R : never]: Answer<R> extends Page<infer Each> ? Each : never;
};
export type ListRoute = keyof Items;
export type Item<R extends ListRoute> = Items[R];

/** Fields as someone typed them, in a form or in the address. */
export type Typed<Fields> = { [Name in keyof Fields]?: unknown };

/** Checks only the names. The values are for the server to refuse, since its complaint is what the page shows. */
export function asTyped<Fields>(fields: Typed<NoInfer<Fields>>): Fields {
  return fields as Fields;
}
