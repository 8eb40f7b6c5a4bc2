import { z } from "zod";
import { oncePerProcess } from "./once-per-process";

/** JSON kept as it was written, because parsing it would reorder keys and round big numbers. */
export const JsonText = oncePerProcess(
  "JsonText",
  class JsonText {
    constructor(readonly text: string) {}
  },
);
export type JsonText = InstanceType<typeof JsonText>;

export const payloadSchema = z
  .custom<JsonText>((value) => value instanceof JsonText && /^[{[]/.test(value.text), "payload_shape")
  .meta({
    id: "Payload",
    examples: [{ invoice: "inv_1042", total: 10 }],
    override: {
      anyOf: [
        { type: "object", additionalProperties: true },
        { type: "array", items: {} },
      ],
    },
    description: "A JSON object or array. Its bytes are kept.",
  });
