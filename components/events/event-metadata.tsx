import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code";
import { Section } from "@/components/ui/page";
import { useMessages } from "@/lib/client/use-messages";
import type { WebhookEvent } from "@/lib/contracts/history/events";
import { eventMessages } from "@/lib/i18n/messages/ui/events";

/** A section of an event's panel, unless there is nothing to show, as there never is in a portal. */
export function EventMetadata({ metadata }: Pick<WebhookEvent, "metadata">): ReactNode {
  const t = useMessages(eventMessages);
  if (Object.keys(metadata).length === 0) return null;
  return (
    <Section title={t("metadata")}>
      <CodeBlock>{JSON.stringify(metadata, null, 2)}</CodeBlock>
      <p className="mt-2 text-xs text-muted">{t("metadataHint")}</p>
    </Section>
  );
}
