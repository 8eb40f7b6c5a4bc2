import { BellOff, Check, Clock, Languages } from "lucide-react";
import type { ReactNode } from "react";
import { Entry } from "@/components/settings/entries";
import { LANGUAGE_NAMES, LanguageChoice } from "@/components/shell/preference-choices";
import { Button } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { Removal } from "@/components/ui/removal";
import { StatusBadge, Tag, type StatusLook } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useNow } from "@/lib/client/browser/browser-state";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { Contact } from "@/lib/contracts/access/contacts";
import { contactMessages } from "@/lib/i18n/messages/ui/contacts";

const LOOKS: Record<Contact["status"], StatusLook> = {
  confirmed: { tone: "success", icon: Check },
  pending: { tone: "warning", icon: Clock },
  unsubscribed: { tone: "neutral", icon: BellOff },
};

/** Where a contact's confirmation stands. */
function Standing({ status, confirmation_expires_at: ends }: Contact): ReactNode {
  const t = useMessages(contactMessages);
  const now = useNow();
  if (ends === null) return status === "unsubscribed" && t("standing.unsubscribed");
  if (Date.parse(ends) <= now) return t("standing.expired");
  return (
    <>
      {t("standing.sent")} <Time value={ends} />
    </>
  );
}

export function ContactEntry(contact: Contact): ReactNode {
  const t = useMessages(contactMessages);
  const mayChange = useCan("manage_endpoints");
  const { email, locale, status } = contact;
  const params = { id: contact.tenant_id, contact_id: contact.id };
  const change = useAction(["contacts"], "PATCH /v1/tenants/{id}/contacts/{contact_id}", params);
  const resend = useAction(["contacts"], "POST /v1/tenants/{id}/contacts/{contact_id}/confirmation", params);
  const remove = useAction(["contacts"], "DELETE /v1/tenants/{id}/contacts/{contact_id}", params);
  const language = LANGUAGE_NAMES[locale];
  const isWaiting = status !== "confirmed";

  const title = (
    <>
      {email}
      <StatusBadge {...LOOKS[status]}>{t(`status.${status}`)}</StatusBadge>
    </>
  );
  const details = (
    <>
      <span role="status">{isWaiting && resend.isSuccess && `${t("resent")} `}</span>
      <Standing {...contact} />
    </>
  );
  const languageButton = (
    <Button size="sm" variant="ghost" icon={Languages} aria-label={t("languageOf", { email, language })}>
      {language}
    </Button>
  );
  return (
    <Entry title={title} details={details} error={(isWaiting ? resend.error : null) ?? change.error}>
      {mayChange ? (
        <>
          <Menu trigger={languageButton} align="end">
            <LanguageChoice value={locale} onChange={(chosen) => change.mutate({ locale: chosen })} />
          </Menu>
          {isWaiting && (
            <Button size="sm" busy={resend.isPending} onClick={() => resend.mutate()}>
              {t(status === "pending" ? "resend" : "askAgain")}
            </Button>
          )}
          <Removal
            verb={t("remove.action")}
            title={t("remove.title", { email })}
            consequence={t("remove.consequence")}
            action={remove}
          />
        </>
      ) : (
        <Tag>{language}</Tag>
      )}
    </Entry>
  );
}
