/**
 * Next builds its own copy of every module that a route handler imports, so a web process runs two. This gives both the
 * value of the one that loaded first. It is for a class whose instances cross between them, and for state that must agree.
 */
export function oncePerProcess<Value>(name: string, value: Value): Value {
  const shared = globalThis as Record<symbol, unknown>;
  return (shared[Symbol.for(`chasqui.${name}`)] ??= value) as Value;
}
