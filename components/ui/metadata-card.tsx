import type { ReactNode } from "react";
import type { Edit } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Card } from "./card";
import { CodeBlock } from "./code";
import { EditConflict } from "./edit-conflict";
import { EditForm } from "./edit-form";
import { JsonField } from "./json-field";

/** Metadata as its field shows it. */
export function metadataText(metadata: object): string {
  return Object.keys(metadata).length > 0 ? JSON.stringify(metadata, null, 2) : "";
}

interface MetadataCardProps {
  edit: Edit<{ metadata: string }>;
  description: string;
  canChange: boolean;
}

/** The operator's own notes on something. Whoever cannot change them sees the card only if there are any. */
export function MetadataCard({ edit, description, canChange }: MetadataCardProps): ReactNode {
  const t = useMessages(commonMessages);
  const { draft, set } = edit;
  if (!canChange && !draft.metadata) return null;
  return (
    <Card title={t("metadata.title")} description={description}>
      {canChange ? (
        <EditForm edit={edit}>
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
          <EditConflict edit={edit} describe={(_, theirs) => [t("metadata.title"), theirs.metadata]} />
        </EditForm>
      ) : (
        <CodeBlock>{draft.metadata}</CodeBlock>
      )}
    </Card>
  );
}
