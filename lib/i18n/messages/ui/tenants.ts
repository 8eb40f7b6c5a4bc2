import { defineMessages } from "@/lib/i18n/define-messages";

export const tenantMessages = defineMessages({
  en: {
    picker: { label: "Name or id", none: "No tenant matches." },
    field: {
      hint: "Search by name, or type the id of a new tenant.",
      new: "No tenant has this id yet, so it will be created.",
      matches: "Matches",
    },
  },
  es: {
    picker: { label: "Nombre o id", none: "Ningún cliente coincide." },
    field: {
      hint: "Busca por nombre o escribe el id de un cliente nuevo.",
      new: "Ningún cliente tiene aún este id, así que se creará.",
      matches: "Coincidencias",
    },
  },
});
