import { JsonText } from "@/lib/contracts/common/json-text";
import { invalidField, Problem } from "@/lib/contracts/common/problems";
import { parseJson } from "@/lib/http/json";

function isOnePayload(text: string): boolean {
  try {
    // As a field, it meets the very checks that any other payload does.
    const { payload } = parseJson(`{"payload":${text}}`, ["payload"]) as { payload: unknown };
    return payload instanceof JsonText && payload.text === text.trim();
  } catch (error) {
    if (error instanceof Problem) return false;
    throw error;
  }
}

/** A payload that came as a string, to be sent byte for byte. */
export function readRawPayload(text: string): JsonText {
  if (!isOnePayload(text)) throw invalidField(["transformationsParams", "rawPayload"], "raw_payload");
  return new JsonText(text);
}
