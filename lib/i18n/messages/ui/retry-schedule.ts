import { defineMessages } from "@/lib/i18n/define-messages";

export const retryScheduleMessages = defineMessages({
  en: {
    title: "Retry schedule",
    once: "One attempt, no retries",
    summary: "{attempts, number} attempts over {span}",
    many: "More than {attempts, number} attempts over {span}",
    jitter: "each wait varies by up to {percent, number}%",
    first: "Attempt 1, at once",
    step: "Wait {wait}, to attempt {attempt}",
    more: "and so on",
  },
  es: {
    title: "Calendario de reintentos",
    once: "Un intento, sin reintentos",
    summary: "{attempts, number} intentos en {span}",
    many: "Más de {attempts, number} intentos en {span}",
    jitter: "cada espera varía hasta un {percent, number} %",
    first: "Intento 1, de inmediato",
    step: "Espera de {wait}, hasta el intento {attempt}",
    more: "y así sucesivamente",
  },
});
