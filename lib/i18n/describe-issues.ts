import { z } from "zod";
import { en, es } from "zod/locales";
import { translatorFor, type MessageValues } from "./define-messages";
import type { Locale } from "./locales";
import { issueMessages } from "./messages/issues";
import { policyIssueMessages } from "./messages/policy-issues";

export interface FieldError {
  /** Such as `events[3].type`; empty for the request as a whole. */
  field: string;
  message: string;
}

const messages: Record<Locale, Record<string, string>> = {
  en: { ...issueMessages.en, ...policyIssueMessages.en },
  es: { ...issueMessages.es, ...policyIssueMessages.es },
};
const translate = translatorFor(messages);
const zodMessages = { en: en().localeError, es: es().localeError };

function messageOf(locale: Locale, issue: z.core.$ZodIssue): string {
  if (issue.code === "invalid_key" && issue.issues[0]) return messageOf(locale, issue.issues[0]);
  if (issue.input === undefined && "input" in issue) return translate(locale, "required");
  if (Object.hasOwn(messages.en, issue.message)) {
    return translate(locale, issue.message, issue.code === "custom" ? (issue.params as MessageValues) : undefined);
  }
  if (issue.code === "invalid_type" && issue.expected === "record") return translate(locale, "not_an_object");
  if (issue.code === "too_big" && (issue.origin === "string" || issue.origin === "array")) {
    return translate(locale, issue.origin === "string" ? "too_long" : "too_many_items", {
      limit: String(issue.maximum),
    });
  }
  const described = zodMessages[locale](issue as z.core.$ZodRawIssue);
  return `${(typeof described === "string" ? described : described?.message) ?? issue.message}.`;
}

/** Puts zod's issues into words, one for each bad field. They must be reported with their inputs. */
export function describeIssues(locale: Locale, issues: readonly z.core.$ZodIssue[]): FieldError[] {
  const errors = new Map<string, string>();
  const add = (path: PropertyKey[], message: string): void => {
    // A name that stands alone, such as Idempotency-Key, needs no brackets.
    const field = path.length === 1 && typeof path[0] === "string" ? path[0] : z.core.toDotPath(path);
    if (!errors.has(field)) errors.set(field, message);
  };
  for (const issue of issues) {
    if (issue.code !== "unrecognized_keys") add(issue.path, messageOf(locale, issue));
    else for (const key of issue.keys) add([...issue.path, key], translate(locale, "unknown_field"));
  }
  return Array.from(errors, ([field, message]) => ({ field, message }));
}
