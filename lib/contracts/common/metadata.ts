import { z } from "zod";
import { isStorable } from "./fields";
import { LIMITS } from "./limits";

function holdsProtoName(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  return Object.hasOwn(value, "__proto__") || Object.values(value).some(holdsProtoName);
}

/** zod and Prisma would both drop that name in silence. */
export function refuseProtoName(value: unknown, context: z.RefinementCtx): unknown {
  if (holdsProtoName(value)) context.addIssue({ code: "custom", message: "reserved_name", input: value });
  return value;
}

function isPlainData(value: unknown): boolean {
  if (typeof value === "string") return isStorable(value);
  if (typeof value === "number") return Math.abs(value) <= Number.MAX_SAFE_INTEGER;
  if (typeof value !== "object" || value === null) return true;
  return Object.entries(value).every(([key, item]) => isStorable(key) && isPlainData(item));
}

/** The operator's own notes on a tenant, an endpoint or an event. */
export const metadataSchema = z.preprocess(
  refuseProtoName,
  z
    .record(z.string(), z.unknown())
    .refine(isPlainData, "metadata_value")
    .refine((metadata) => JSON.stringify(metadata).length <= LIMITS.metadataLength, {
      error: "too_long",
      params: { limit: LIMITS.metadataLength },
    }),
);
