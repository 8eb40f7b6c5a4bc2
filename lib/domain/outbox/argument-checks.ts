// The API's rules for a publish, in PL/pgSQL: the caller must hear of a bad argument before it commits.
import pg from "pg";
import { OPERATOR_TENANT } from "@/lib/contracts/history/alerts";
import { LIMITS } from "@/lib/contracts/common/limits";
import { translatorFor, type MessageValues } from "@/lib/i18n/define-messages";
import { issueMessages } from "@/lib/i18n/messages/issues";

type Issue = keyof typeof issueMessages.en;

const translate = translatorFor(issueMessages);
const { escapeLiteral: literal } = pg;

/** `message` is an SQL expression. */
function raise(argument: string, message: string, condition = "invalid_parameter_value"): string {
  return `raise ${condition} using column = '${argument}', message = 'chasqui.publish: ${argument}: ' || ${message}`;
}

function words(issue: Issue, values?: MessageValues): string {
  return literal(translate("en", issue, values));
}

function refuse(argument: string, when: string, issue: Issue, values?: MessageValues): string {
  return `if ${when} then ${raise(argument, words(issue, values))}; end if;`;
}

/** What JavaScript takes for white space. PostgreSQL's own \s depends on the locale. */
const SPACE = String.raw`[ \u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000\ufeff]`;
const BAD_CHOSEN_ID = String.raw`^$|[\u0001-\u001f\u007f-\u009f]|^${SPACE}|${SPACE}$`;

function checkLength(argument: string, value: string): string {
  return refuse(argument, `length(${value}) > ${LIMITS.nameLength}`, "too_long", { limit: LIMITS.nameLength });
}

function checkChosenId(argument: string, value: string): string {
  return `${checkLength(argument, value)} ${refuse(argument, `${value} ~ ${literal(BAD_CHOSEN_ID)}`, "chosen_id")}`;
}

const CHECK_NAMES = `
  ${refuse("tenant_id", "v_tenant_id is null", "required")}
  ${checkChosenId("tenant_id", "v_tenant_id")}
  ${refuse("tenant_id", "v_tenant_id in ('.', '..')", "dot_segment")}
  ${refuse("tenant_id", `v_tenant_id = '${OPERATOR_TENANT}'`, "alerts_only", { tenant: OPERATOR_TENANT })}
  ${refuse("type", "v_type is null", "required")}
  ${checkLength("type", "v_type")}
  ${refuse("type", "v_type !~ '^[0-9A-Za-z_][0-9A-Za-z_.:/ -]*$' or v_type like '% '", "event_type")}
  if v_key is not null then ${checkChosenId("idempotency_key", "v_key")} end if;
  if cardinality(v_channels) > 0 then
    ${refuse("channels", `cardinality(v_channels) > ${LIMITS.channels}`, "too_many_items", { limit: LIMITS.channels })}
    if array_ndims(v_channels) > 1 then ${raise("channels", "'Give an array of one dimension.'")}; end if;
    declare v_channel text collate "C";
    begin
      foreach v_channel in array v_channels loop
        ${refuse("channels", "v_channel is null", "chosen_id")}
        ${checkChosenId("channels", "v_channel")}
      end loop;
    end;
  end if;`;

const CHECK_TIME = `
  if v_occurred_at is not null then
    ${refuse("occurred_at", `v_occurred_at > v_now + interval '${LIMITS.occurredAheadSeconds} s'`, "too_far_ahead", {
      minutes: LIMITS.occurredAheadSeconds / 60,
    })}
    if v_occurred_at < '0001-01-02 00:00:00+00' then ${raise("occurred_at", "'Give a time after the year 1 began.'")}; end if;
  end if;`;

const TOO_DEEP = raise("payload", words("too_deep", { limit: LIMITS.jsonDepth }));
const BETWEEN_BRACKETS = String.raw`(?:"(?:[^"\\]|\\.)*"|[^][{}"])+`;

/** Each round takes away the innermost brackets. A payload with few of them cannot be too deep, and is spared that. */
const CHECK_DEPTH = `
  if octet_length(v_payload) - octet_length(replace(replace(v_payload, '{', ''), '[', '')) > ${LIMITS.jsonDepth} then
    declare v_brackets text collate "C" := translate(regexp_replace(v_payload, ${literal(BETWEEN_BRACKETS)}, '', 'g'), '{}', '[]');
    begin
      for v_level in 1..${LIMITS.jsonDepth} loop v_brackets := replace(v_brackets, '[]', ''); end loop;
      if v_brackets <> '' then ${TOO_DEEP}; end if;
    end;
  end if;`;

/** What may stand around a payload that was read from a file: white space and a byte-order mark. */
const PADDING = String.raw`E' \t\r\n\ufeff'`;

function checkPayload(maxBytes: number): string {
  const tooLarge = `octet_length(v_payload) || ' bytes is over the limit of ${maxBytes} (CHASQUI_MAX_PAYLOAD_BYTES).'`;
  // The cast of any other type could be the caller's own code, which would run with Chasqui's rights.
  return `
    if pg_typeof(payload) not in ('text'::regtype, 'varchar'::regtype, 'json'::regtype, 'jsonb'::regtype) then
      ${raise("payload", "'Give text, json or jsonb, not ' || pg_typeof(payload) || '.'")};
    end if;
    v_payload := payload::text;
    ${refuse("payload", "v_payload is null", "required")}
    if octet_length(v_payload) > ${maxBytes} then ${raise("payload", tooLarge, "program_limit_exceeded")}; end if;
    if v_payload not like '{%}' then v_payload := btrim(v_payload, ${PADDING}); end if;
    declare v_detail text;
    begin
      ${refuse("payload", "json_typeof(v_payload::json) not in ('object', 'array')", "payload_shape")}
    exception
      when invalid_text_representation then
        get stacked diagnostics v_detail = pg_exception_detail;
        ${raise("payload", "'This is not valid JSON. ' || left(v_detail, 200)")};
      when statement_too_complex then ${TOO_DEEP};
    end;
    ${CHECK_DEPTH}`;
}

/** Statements that check the `v_` variables, and fill `v_payload` from the argument `payload`. */
export function argumentChecks(maxPayloadBytes: number): string {
  return `${CHECK_NAMES} ${CHECK_TIME} ${checkPayload(maxPayloadBytes)}`;
}

export const RAISE_KEY_CONFLICT = raise(
  "idempotency_key",
  "'This key was already used with other content. Use a new key for a new event.'",
  "unique_violation",
);
