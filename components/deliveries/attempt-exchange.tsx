import { Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { CodeBlock, HeaderLines } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { ErrorNote } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useRequestBody } from "@/lib/client/api/events";
import { useRevealRequest } from "@/lib/client/api/signed-request";
import { useCan } from "@/lib/client/caller";
import type { Action } from "@/lib/client/requests/use-action";
import { curlCommand, curlTemplate } from "@/lib/client/text/curl";
import { useMessages } from "@/lib/client/use-messages";
import type { SignedRequest } from "@/lib/contracts/endpoints/secrets";
import type { Attempt } from "@/lib/contracts/history/deliveries";
import { attemptMessages } from "@/lib/i18n/messages/ui/attempt";
import { Diagnosis } from "./diagnosis";

interface ExchangeProps {
  attempt: Attempt;
  /** The event's payload is erased. The attempt may have been read before that, and still hold its response. */
  erased: boolean;
}

function Response({ attempt, erased }: ExchangeProps): ReactNode {
  const t = useMessages(attemptMessages);
  if (attempt.response_status === null) return <p className="py-1 text-muted">{t("noResponse")}</p>;
  return (
    <CodeBlock>
      <span className="block font-semibold">HTTP {attempt.response_status}</span>
      {!erased && <HeaderLines headers={attempt.response_headers} />}
      <span className="-mx-3 mt-2.5 block border-t px-3 pt-2.5">
        {(!erased && attempt.response_body) || (
          <span className="font-sans text-muted">{t(erased ? "erased" : "emptyBody")}</span>
        )}
      </span>
    </CodeBlock>
  );
}

function Request({ attempt, erased }: ExchangeProps): ReactNode {
  const t = useMessages(attemptMessages);
  const mayReveal = useCan("manage_endpoints");
  return (
    <>
      <CodeBlock>
        <span className="block font-semibold break-all">POST {attempt.url}</span>
        <HeaderLines headers={attempt.request_headers} />
      </CodeBlock>
      {!erased && <p className="mt-2 text-xs text-muted">{t(mayReveal ? "curl.signedHint" : "curl.templateHint")}</p>}
    </>
  );
}

interface CopyAsCurlProps {
  attempt: Attempt;
  reveal: Action<void, SignedRequest | null>;
}

function CopyAsCurl({ attempt, reveal }: CopyAsCurlProps): ReactNode {
  const t = useMessages(attemptMessages);
  const mayReveal = useCan("manage_endpoints");
  const body = useRequestBody(attempt);

  async function command(): Promise<string> {
    const signed = mayReveal ? await reveal.mutateAsync() : null;
    reveal.reset();
    if (signed) return curlCommand(signed);
    const notes = { fillIn: t("curl.notes.fillIn"), signature: t("curl.notes.signature") };
    return curlTemplate({ url: attempt.url, headers: attempt.request_headers ?? {}, body }, notes);
  }

  return body !== undefined && <CopyButton showLabel icon={Terminal} label={t("curl.copy")} text={command} />;
}

/** What one attempt sent, what came back, and what to check. */
export function AttemptExchange(props: ExchangeProps): ReactNode {
  const { attempt, erased } = props;
  const t = useMessages(attemptMessages);
  const reveal = useRevealRequest(attempt.delivery_id);
  return (
    <div className="flex flex-col gap-3">
      <Diagnosis text={attempt.diagnosis} />
      <ErrorNote error={reveal.error} />
      {attempt.request_headers && (
        <Tabs
          label={t("exchange", { number: attempt.number })}
          tabs={[
            { id: "response", label: t("response"), content: <Response {...props} /> },
            { id: "request", label: t("request"), content: <Request {...props} /> },
          ]}
          actions={!erased && <CopyAsCurl attempt={attempt} reveal={reveal} />}
        />
      )}
    </div>
  );
}
