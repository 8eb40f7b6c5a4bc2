// The statements with which `chasqui.publish` refuses an argument, in the API's own words.
import pg from "pg";
import { LIMITS } from "@/lib/contracts/common/limits";
import { translatorFor, type MessageValues } from "@/lib/i18n/define-messages";
import { issueMessages } from "@/lib/i18n/messages/issues";

type Issue = keyof typeof issueMessages.en;

const translate = translatorFor(issueMessages);
const { escapeLiteral: literal } = pg;

/** `message` is an SQL expression. */
export function raise(argument: string, message: string, condition = "invalid_parameter_value"): string {
  return `raise ${condition} using column = '${argument}', message = 'chasqui.publish: ${argument}: ' || ${message}`;
}

export function words(issue: Issue, values?: MessageValues): string {
  return literal(translate("en", issue, values));
}

export function refuse(argument: string, when: string, issue: Issue, values?: MessageValues): string {
  return `if ${when} then\n  ${raise(argument, words(issue, values))};\nend if;`;
}

/** What JavaScript takes for white space. PostgreSQL's own \s depends on the locale. */
const SPACE = String.raw`[ \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]`;
const BAD_CHOSEN_ID = String.raw`^$|[\u0001-\u001f\u007f-\u009f]|^${SPACE}|${SPACE}$`;

export function checkLength(argument: string, value: string): string {
  return refuse(argument, `length(${value}) > ${LIMITS.nameLength}`, "too_long", { limit: LIMITS.nameLength });
}

export function checkChosenId(argument: string, value: string): string {
  return `${checkLength(argument, value)}\n${refuse(argument, `${value} ~ ${literal(BAD_CHOSEN_ID)}`, "chosen_id")}`;
}
