import { defineMessages } from "@/lib/i18n/define-messages";

export const rateLimitMessages = defineMessages({
  en: {
    perSecond: "At most {rate, plural, one {# request} other {# requests}} a second.",
    oneEvery: "At most one request every {span}.",
    backlog: "At that rate, the {count, number} pending take about {span}.",
  },
  es: {
    perSecond: "Como máximo {rate, plural, one {# petición} other {# peticiones}} por segundo.",
    oneEvery: "Como máximo una petición cada {span}.",
    backlog: "A ese ritmo, las {count, number} pendientes tardan aproximadamente {span}.",
  },
});
