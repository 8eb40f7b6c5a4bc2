import { defineMessages } from "@/lib/i18n/define-messages";

export const tenantMessages = defineMessages({
  en: { picker: { label: "Name or id", none: "No tenant matches." } },
  es: { picker: { label: "Nombre o id", none: "Ningún cliente coincide." } },
});
