import { draftOf } from "@/components/endpoints/form/endpoint-draft";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { CodeBlock } from "@/components/ui/code";
import { JsonField } from "@/components/ui/json-field";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";
import { SettingsForm } from "./settings-form";

export function MetadataCard({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(endpointFormMessages);
  const canChange = useCan("route_endpoints");
  const stored = draftOf(endpoint).metadata;
  if (!canChange && !stored) return null;
  return (
    <Card title={t("metadata.title")} description={t("metadata.description")}>
      {canChange ? (
        <SettingsForm endpoint={endpoint}>
          {({ draft, set }) => (
            <JsonField
              optional
              objectOnly
              value={draft.metadata}
              onChange={(metadata) => set({ metadata })}
              rows={4}
              label={t("metadata.label")}
              placeholder='{"account": "A-1042"}'
              name="metadata"
            />
          )}
        </SettingsForm>
      ) : (
        <CodeBlock>{stored}</CodeBlock>
      )}
    </Card>
  );
}
