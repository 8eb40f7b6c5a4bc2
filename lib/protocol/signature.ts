import { createHmac } from "node:crypto";
import { signatureRecipe, splitTemplate, type Policy } from "@/lib/contracts/policies/policy";

export interface SignedMessage {
  id: string;
  /** Unix seconds, as sent. */
  timestamp: string;
  body: Buffer;
}

/** Gives the value of the signature header, with a signature for each key. */
export type Signer = (keys: readonly { key: Buffer }[], message: SignedMessage) => string;

/** What goes before each further signature, in the formats that have room for several. */
const FURTHER_SIGNATURE: Partial<Record<string, string>> = { standard: " v1,", timestamped: ",v1=" };

export function createSigner(policy: Policy): Signer {
  const { algorithm, content, encoding, format } = signatureRecipe(policy);
  const [beforeBody, afterBody] = splitAround(content, "{body}");
  const [beforeSignature, afterSignature] = splitAround(format, "{signature}");
  const separator = (typeof policy.signature === "string" && FURTHER_SIGNATURE[policy.signature]) || "";

  return (keys, message) => {
    const prefix = fill(beforeBody, message);
    const suffix = fill(afterBody, message);
    let signatures = "";
    for (const { key } of keys) {
      const hmac = createHmac(algorithm, key);
      if (prefix !== "") hmac.update(prefix);
      hmac.update(message.body);
      if (suffix !== "") hmac.update(suffix);
      signatures += (signatures === "" ? "" : separator) + hmac.digest(encoding);
    }
    return fill(beforeSignature, message) + signatures + fill(afterSignature, message);
  };
}

function splitAround(template: string, placeholder: string): [string[], string[]] {
  const [before = "", after = ""] = template.split(placeholder);
  return [splitTemplate(before), splitTemplate(after)];
}

function fill(parts: string[], { id, timestamp }: SignedMessage): string {
  let text = parts[0] ?? "";
  for (let position = 1; position < parts.length; position += 2) {
    text += (parts[position] === "id" ? id : timestamp) + parts[position + 1];
  }
  return text;
}
