import { defineMessages } from "@/lib/i18n/define-messages";

export const untriedUrlMessages = defineMessages({
  en: {
    badge: "New URL untried",
    title: "No request has gone to the new URL yet.",
    effect: "Any results so far came from the earlier URL. Events that failed there are not sent again by themselves.",
    test: "Test the new URL",
    result: "Test of the new URL",
    close: "Close the test’s result",
  },
  es: {
    badge: "URL nueva sin probar",
    title: "Aún no se ha enviado ninguna petición a la URL nueva.",
    effect: "Los resultados que haya son de la URL anterior. Los eventos que fallaron allí no se reenvían solos.",
    test: "Probar la URL nueva",
    result: "Prueba de la URL nueva",
    close: "Cerrar el resultado de la prueba",
  },
});
