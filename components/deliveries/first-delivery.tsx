import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { CodeBlock, withCode } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { EmptyState } from "@/components/ui/states";
import { useCan } from "@/lib/client/caller";
import { apiCommand } from "@/lib/client/text/curl";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";

const STEPS = [
  { name: "addEndpoint", path: "/v1/webhook-endpoints", body: { tenant_id: "acme", url: "http://127.0.0.1:4000/" } },
  {
    name: "publish",
    path: "/v1/webhook-events",
    body: { tenant_id: "acme", type: "invoice.paid", payload: { total: 10 } },
  },
] as const;

/** The empty log. Those who may publish also get the commands that fill it. */
export function FirstDelivery(): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const mayPublish = useCan("publish");
  return (
    <EmptyState icon={Send} title={t("empty.title")} description={t("empty.description")}>
      {mayPublish && (
        <ol className="mt-3 flex w-full flex-col gap-6 text-left">
          {STEPS.map(({ name, path, body }, place) => {
            const command = apiCommand(location.origin + path, body);
            return (
              <li key={name}>
                <div className="mb-2 flex items-start gap-2.5">
                  <span className="grid size-5 shrink-0 place-items-center rounded-full bg-accent-soft text-xs font-semibold text-accent">
                    {place + 1}
                  </span>
                  <div className="flex-1">
                    <h3 className="font-semibold">{t(`empty.${name}`)}</h3>
                    <p className="text-muted">{withCode(t(`empty.${name}Hint`))}</p>
                  </div>
                  <CopyButton
                    text={command}
                    label={t("empty.copy", { step: t(`empty.${name}`) })}
                    className="self-end"
                  />
                </div>
                <CodeBlock className="sm:ml-7.5">{command}</CodeBlock>
              </li>
            );
          })}
        </ol>
      )}
    </EmptyState>
  );
}
