import { SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { CopyableFact } from "@/components/log/copyable-fact";
import { PanelSteps, type Neighbours } from "@/components/log/panel-steps";
import { useTenantName } from "@/components/tenants/use-tenant-name";
import { Fact, Facts, Section } from "@/components/ui/page";
import { Sheet } from "@/components/ui/sheet";
import { EmptyState, LoadingOrError } from "@/components/ui/states";
import { Time } from "@/components/ui/time";
import { useEvent } from "@/lib/client/api/events";
import { useCan, useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { EventDetail } from "@/lib/contracts/history/events";
import { eventMessages } from "@/lib/i18n/messages/ui/events";
import { ErasePayload } from "./erase-payload";
import { EventDestinations } from "./event-destinations";
import { Payload } from "./payload";

function EventDetails({ event }: { event: EventDetail }): ReactNode {
  const t = useMessages(eventMessages);
  const seesAllTenants = useSeesAllTenants();
  const tenantName = useTenantName();
  const mayErase = useCan("manage_tenants") && !event.payload_erased;
  return (
    <div>
      <div className="p-4 sm:px-5">
        <Facts>
          {seesAllTenants && <Fact name={t("tenant")}>{tenantName(event.tenant_id, event.tenant_name)}</Fact>}
          <Fact name={t("occurred")}>
            <Time value={event.occurred_at} style="long" />
          </Fact>
          <Fact name={t("published")}>
            <Time value={event.created_at} style="long" />
          </Fact>
          {event.channels.length > 0 && <Fact name={t("channels")}>{event.channels.join(", ")}</Fact>}
          <CopyableFact name={t("id")} value={event.id} />
          {event.uid && <CopyableFact name={t("uid")} value={event.uid} />}
        </Facts>
      </div>
      <Section title={t("endpoints")}>
        <EventDestinations event={event} />
      </Section>
      <Section title={t("payload")}>
        <Payload eventId={event.id} />
        {mayErase && <ErasePayload eventId={event.id} />}
      </Section>
    </div>
  );
}

interface EventPanelProps {
  id: string;
  neighbours: Neighbours;
  /** Null closes the panel. */
  onSelect: (id: string | null) => void;
}

export function EventPanel({ id, neighbours, onSelect }: EventPanelProps): ReactNode {
  const t = useMessages(eventMessages);
  const { data: event, error, refetch } = useEvent(id);

  function content(): ReactNode {
    if (error?.status === 404) {
      return <EmptyState icon={SearchX} title={t("notFound.title")} description={t("notFound.description", { id })} />;
    }
    if (event) return <EventDetails key={id} event={event} />;
    return <LoadingOrError error={error} onRetry={refetch} className="px-5" />;
  }

  return (
    <Sheet
      title={event ? <code>{event.type}</code> : t("id")}
      actions={
        <PanelSteps neighbours={neighbours} labels={{ newer: t("newer"), older: t("older") }} onSelect={onSelect} />
      }
      onClose={() => onSelect(null)}
    >
      {content()}
    </Sheet>
  );
}
