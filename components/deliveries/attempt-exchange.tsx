import { Terminal } from "lucide-react";
import type { ReactNode } from "react";
import { CodeBlock, HeaderLines } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { Tabs } from "@/components/ui/tabs";
import { useRequestBody } from "@/lib/client/api/events";
import { curlCommand } from "@/lib/client/text/curl";
import { useMessages } from "@/lib/client/use-messages";
import type { Attempt } from "@/lib/contracts/history/deliveries";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";
import { Diagnosis } from "./diagnosis";

function Response({ attempt }: { attempt: Attempt }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  if (attempt.response_status === null) return <p className="py-1 text-muted">{t("attempt.noResponse")}</p>;
  return (
    <CodeBlock>
      <span className="block font-semibold">HTTP {attempt.response_status}</span>
      <HeaderLines headers={attempt.response_headers} />
      <span className="-mx-3 mt-2.5 block border-t px-3 pt-2.5">
        {attempt.response_body || <span className="font-sans text-muted">{t("attempt.emptyBody")}</span>}
      </span>
    </CodeBlock>
  );
}

function Request({ attempt }: { attempt: Attempt }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  return (
    <>
      <CodeBlock>
        <span className="block font-semibold break-all">POST {attempt.url}</span>
        <HeaderLines headers={attempt.request_headers} />
      </CodeBlock>
      <p className="mt-2 text-xs text-muted">{t("attempt.curlHint")}</p>
    </>
  );
}

/** What one attempt sent, what came back, and what to check. */
export function AttemptExchange({ attempt }: { attempt: Attempt }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const body = useRequestBody(attempt);
  const { url, request_headers: headers } = attempt;
  return (
    <div className="flex flex-col gap-3">
      <Diagnosis text={attempt.diagnosis} />
      {headers && (
        <Tabs
          label={t("attempt.exchange", { number: attempt.number })}
          tabs={[
            { id: "response", label: t("attempt.response"), content: <Response attempt={attempt} /> },
            { id: "request", label: t("attempt.request"), content: <Request attempt={attempt} /> },
          ]}
          actions={
            body !== undefined && (
              <CopyButton
                showLabel
                icon={Terminal}
                label={t("attempt.copyCurl")}
                text={() => curlCommand({ url, headers, body })}
              />
            )
          }
        />
      )}
    </div>
  );
}
