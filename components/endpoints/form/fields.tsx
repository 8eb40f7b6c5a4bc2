import { useState, type ComponentProps, type ReactNode } from "react";
import { useRateLimitText } from "@/components/endpoints/use-rate-limit-text";
import { RetrySchedule } from "@/components/policies/retry-schedule";
import { Field, SelectField, TextareaField, VERBATIM } from "@/components/ui/field";
import { ErrorNote } from "@/components/ui/states";
import type { EndpointFields } from "@/lib/client/api/endpoints";
import { usePolicies } from "@/lib/client/api/policies";
import { typedNumber } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";

/** The fields that a new endpoint and a stored one share. */
interface FieldProps {
  endpoint?: Endpoint;
}

export function UrlField(input: ComponentProps<"input">): ReactNode {
  const t = useMessages(endpointFormMessages);
  return (
    <Field
      {...VERBATIM}
      {...input}
      label="URL"
      name="url"
      inputMode="url"
      placeholder="https://example.com/webhooks"
      hint={t("urlHint")}
      className="font-mono text-xs"
    />
  );
}

export function DescriptionField({ endpoint }: FieldProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  return <Field label={t("description")} name="description" autoComplete="off" defaultValue={endpoint?.description} />;
}

export function PolicyField({ endpoint }: FieldProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const [name, setName] = useState(endpoint?.policy ?? "standard");
  const policies = usePolicies();
  const policy = policies.data?.find((each) => each.name === name);
  return (
    <div className="grid grid-cols-1 gap-2">
      <SelectField
        label={t("policy")}
        name="policy"
        value={name}
        onChange={(event) => setName(event.target.value)}
        hint={t(endpoint && endpoint.policy !== name ? "policyChangeHint" : "policyHint")}
      >
        {(policies.data ?? [{ name }]).map((each) => (
          <option key={each.name}>{each.name}</option>
        ))}
      </SelectField>
      <ErrorNote error={policies.error} />
      {policy && <RetrySchedule policy={policy} />}
    </div>
  );
}

export function ChannelsField({ endpoint }: FieldProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  return (
    <TextareaField
      {...VERBATIM}
      label={t("channels")}
      name="channels"
      rows={2}
      defaultValue={endpoint?.channels.join("\n")}
      hint={t("channelsHint")}
    />
  );
}

export function readLimits(values: Record<string, string>): EndpointFields {
  return {
    max_concurrency: typedNumber(values.max_concurrency),
    rate_limit_per_second: typedNumber(values.rate_limit_per_second),
    idempotency_header: values.idempotency_header?.trim() || null,
  };
}

function RateLimitField({ endpoint }: FieldProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const rateLimitText = useRateLimitText();
  const [text, setText] = useState(String(endpoint?.rate_limit_per_second ?? ""));
  const rate = typedNumber(text);
  const meaning = typeof rate === "number" && rate > 0 ? rateLimitText(rate, endpoint?.activity?.pending) : t("noRate");
  return (
    <Field
      {...VERBATIM}
      label={t("rate")}
      name="rate_limit_per_second"
      inputMode="decimal"
      value={text}
      onChange={(event) => setText(event.target.value)}
      hint={`${meaning} ${t("rateHint")}`}
    />
  );
}

export function LimitFields({ endpoint }: FieldProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  return (
    <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
      <Field
        {...VERBATIM}
        label={t("concurrency")}
        name="max_concurrency"
        inputMode="numeric"
        defaultValue={endpoint?.max_concurrency}
        hint={t("concurrencyHint")}
      />
      <RateLimitField endpoint={endpoint} />
      <Field
        {...VERBATIM}
        label={t("idempotency")}
        name="idempotency_header"
        defaultValue={endpoint?.idempotency_header ?? ""}
        hint={t("idempotencyHint")}
      />
    </div>
  );
}

export function BroughtSecretField(): ReactNode {
  const t = useMessages(endpointFormMessages);
  return <Field {...VERBATIM} label={t("secret")} name="secret" hint={t("secretHint")} className="font-mono text-xs" />;
}
