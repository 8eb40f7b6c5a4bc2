import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/page";
import { LoadingOrError } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { useEndpointPolicy } from "@/lib/client/api/endpoints";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import { nodeSnippet } from "@/lib/client/verification/node";
import { pythonSnippet } from "@/lib/client/verification/python";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { signatureRecipe } from "@/lib/contracts/policies/policy";
import { secretMessages } from "@/lib/i18n/messages/ui/secret";

const LANGUAGES = { "Node.js": nodeSnippet, Python: pythonSnippet };

export function VerificationCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(secretMessages);
  const { locale } = usePreferences();
  const { data: policy, error, refetch } = useEndpointPolicy(endpoint);
  if (!policy) return <LoadingOrError error={error} onRetry={refetch} />;
  const { algorithm, content, encoding, format } = signatureRecipe(policy);
  const { id_copy, timestamp_copy, signature_copy } = policy.headers;
  const copies = [id_copy, timestamp_copy, signature_copy].filter(Boolean).join(", ");
  const tabs = Object.entries(LANGUAGES).map(([label, write]) => {
    const code = write(policy, secretMessages[locale].notes);
    const block = (
      <div className="relative">
        <CodeBlock className="pr-10">{code}</CodeBlock>
        <CopyButton text={code} label={t("verify.copy")} className="absolute top-1.5 right-1.5" />
      </div>
    );
    return { id: label, label, content: block };
  });
  return (
    <Card title={t("verify.title")} description={t("verify.description")}>
      <div className="mb-4">
        <Facts>
          <Fact name={t("verify.header")}>
            <code className="text-xs">{`${policy.headers.signature}: ${format}`}</code>
          </Fact>
          <Fact name={t("verify.content")}>
            <code className="text-xs">{content}</code>
          </Fact>
          <Fact name={t("verify.algorithm")}>{`HMAC-${algorithm.toUpperCase()}, ${encoding}`}</Fact>
          {copies && (
            <Fact name={t("verify.copies")}>
              <code className="text-xs">{copies}</code>
            </Fact>
          )}
        </Facts>
      </div>
      <Tabs label={t("verify.language")} tabs={tabs} />
    </Card>
  );
}
