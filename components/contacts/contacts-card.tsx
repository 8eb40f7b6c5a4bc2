import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { Entries } from "@/components/settings/entries";
import { Card } from "@/components/ui/card";
import { DialogButton } from "@/components/ui/dialog";
import { useCaller, useCan } from "@/lib/client/caller";
import { usePagedList } from "@/lib/client/requests/use-paged-list";
import { useMessages } from "@/lib/client/use-messages";
import { contactMessages } from "@/lib/i18n/messages/ui/contacts";
import { AddContactDialog } from "./add-contact-dialog";
import { ContactEntry } from "./contact-entry";

/** Somebody may confirm in another tab, or on their phone. */
const REFRESH_MS = 5000;

function Contacts({ tenantId }: { tenantId: string }): ReactNode {
  const t = useMessages(contactMessages);
  const mayChange = useCan("manage_endpoints");
  const list = usePagedList(
    "contacts",
    "GET /v1/tenants/{id}/contacts",
    { id: tenantId },
    { refetchInterval: REFRESH_MS },
  );
  const add = (
    <DialogButton icon={Plus} size="sm" dialog={(close) => <AddContactDialog tenantId={tenantId} onClose={close} />}>
      {t("add.open")}
    </DialogButton>
  );
  return (
    <Card flush title={t("title")} description={t("description")} actions={mayChange && add}>
      <Entries list={list} as={ContactEntry} none={t("none")} />
    </Card>
  );
}

/** Who gets a tenant's mail. An installation that sends none shows nothing of it. */
export function ContactsCard({ tenantId }: { tenantId: string }): ReactNode {
  return useCaller().sends_mail && <Contacts tenantId={tenantId} />;
}

/** The caller's own, in a portal. */
export function OwnContactsCard(): ReactNode {
  const { tenant_id } = useCaller();
  return tenant_id !== null && <ContactsCard tenantId={tenant_id} />;
}
