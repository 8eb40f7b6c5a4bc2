import { useState, type ReactNode } from "react";
import { LANGUAGE_NAMES } from "@/components/shell/preference-choices";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, SelectField, VERBATIM } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { LOCALES, type Locale } from "@/lib/i18n/locales";
import { contactMessages } from "@/lib/i18n/messages/ui/contacts";

export function AddContactDialog({ tenantId, onClose }: { tenantId: string; onClose: () => void }): ReactNode {
  const t = useMessages(contactMessages);
  const needsNoConfirmation = useCan("manage_tenants");
  const [locale, setLocale] = useState(usePreferences().locale);
  const add = useAction(["contacts"], "POST /v1/tenants/{id}/contacts", { id: tenantId });
  return (
    <Dialog title={t("add.title")} description={t(needsNoConfirmation ? "add.atOnce" : "add.byMail")} onClose={onClose}>
      <Form error={add.error} onSubmit={({ email = "" }) => add.mutate({ email, locale }, { onSuccess: onClose })}>
        <Field label={t("add.email")} name="email" inputMode="email" {...VERBATIM} />
        <SelectField
          label={t("add.language")}
          value={locale}
          onChange={(event) => setLocale(event.target.value as Locale)}
        >
          {LOCALES.map((option) => (
            <option key={option} value={option} lang={option}>
              {LANGUAGE_NAMES[option]}
            </option>
          ))}
        </SelectField>
        <DialogActions busy={add.isPending}>{t(needsNoConfirmation ? "add.action" : "add.send")}</DialogActions>
      </Form>
    </Dialog>
  );
}
