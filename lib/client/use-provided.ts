import { use, type Context } from "react";

export function useProvided<Value>(context: Context<Value | null>, provider: string): Value {
  const value = use(context);
  if (value === null) throw new Error(`This component must be inside ${provider}.`);
  return value;
}
