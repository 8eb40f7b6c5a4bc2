import { defineMessages } from "@/lib/i18n/define-messages";

export const bulkMessages = defineMessages({
  en: {
    nothing_matched: "No delivery matches this filter.",
    all_left_out: "Every delivery that matches this filter is left out. See left_out for why.",
    operators_reason: "Replayed in bulk by the operator",
  },
  es: {
    nothing_matched: "Ninguna entrega coincide con este filtro.",
    all_left_out: "Todas las entregas que coinciden con este filtro quedan fuera. En left_out se indica por qué.",
    operators_reason: "Reenviado de forma masiva por el operador",
  },
});
