import type { Policy } from "@/lib/contracts/policies/policy";
import { concatenation, literal, planVerification, signedParts, TOLERANCE_SECONDS } from "./plan";
import type { Notes, Plan, Source } from "./plan";

function read(name: string, source: Source): string[] {
  if (source === "envelope") {
    return [`let ${name};`, "try {", `  ${name} = String(JSON.parse(body).id);`, "} catch {", "  return false;", "}"];
  }
  return "header" in source
    ? [`const ${name} = headers.get(${literal(source.header)}) ?? "";`]
    : [`const ${name} = new RegExp(${literal(source.pattern)}).exec(received)?.[1] ?? "";`];
}

function checkAge({ age }: Plan, notes: Notes): string[] {
  if (age === "unsigned") return [];
  if (age === "frozen") return [`// ${notes.frozen}`];
  return [`// ${notes.age}`, `if (!(Math.abs(Date.now() / 1000 - timestamp) <= ${TOLERANCE_SECONDS})) return false;`];
}

export function nodeSnippet(policy: Policy, notes: Notes): string {
  const plan = planVerification(policy);
  const key = plan.key === "text" ? "secret" : `Buffer.from(secret.replace(/^whsec_/, ""), "${plan.key}")`;
  const steps = [
    "const headers = new Headers(requestHeaders);",
    ...read("received", { header: plan.signatureHeader }),
    ...plan.values.flatMap(([name, source]) => read(name, source)),
    ...checkAge(plan, notes),
    "",
    `const key = ${key};`,
    `const signature = createHmac("${plan.algorithm}", key)`,
    ...signedParts(plan, String).map((part) => `  .update(${part})`),
    `  .digest("${plan.encoding}");`,
    `const expected = ${concatenation(plan.expected)};`,
    ...(plan.separator === null
      ? ["return isSame(received, expected);"]
      : [`// ${notes.overlap}`, `return received.split("${plan.separator}").some((part) => isSame(part, expected));`]),
  ];
  return `import { createHmac, timingSafeEqual } from "node:crypto";

// ${notes.rawBody}
export function verify(body, requestHeaders, secret) {
${steps.map((step) => step && `  ${step}`).join("\n")}
}

function isSame(a, b) {
  const [left, right] = [Buffer.from(a), Buffer.from(b)];
  return left.length === right.length && timingSafeEqual(left, right);
}
`;
}
