import { defineMessages } from "@/lib/i18n/define-messages";

/** `curl.notes` are pasted into a shell, so their only punctuation is the comma and the full stop. */
export const attemptMessages = defineMessages({
  en: {
    exchange: "Attempt {number}: response and request",
    response: "Response",
    request: "Request",
    noResponse: "No response was received.",
    emptyBody: "The response had no body.",
    erased: "This response was erased with the payload.",
    curl: {
      copy: "Copy as curl",
      signedHint:
        "The curl command is signed anew for the endpoint’s current URL, and holds its headers in the clear. Each copy is recorded in the audit log. If the endpoint is deleted, the command says what to fill in.",
      templateHint:
        "Your access does not reveal secrets, so the curl command repeats this signature and says what to fill in.",
      notes: {
        fillIn: "Replace each FILL_IN with the real value of that header or part of the URL.",
        signature:
          "The signature is that of the original attempt, and many receivers refuse one that is over 5 minutes old.\nIn that case fill in the current timestamp, and a new signature made with the secret of the endpoint.",
      },
    },
  },
  es: {
    exchange: "Intento {number}: respuesta y petición",
    response: "Respuesta",
    request: "Petición",
    noResponse: "No se recibió respuesta.",
    emptyBody: "La respuesta no tenía cuerpo.",
    erased: "Esta respuesta se borró junto con el contenido.",
    curl: {
      copy: "Copiar como curl",
      signedHint:
        "El comando curl se firma de nuevo para la URL actual del endpoint y lleva sus cabeceras a la vista. Cada copia queda en la auditoría. Si el endpoint se eliminó, el comando indica qué completar.",
      templateHint:
        "Tu acceso no permite revelar secretos, así que el comando curl repite esta firma e indica qué completar.",
      notes: {
        fillIn: "Sustituye cada FILL_IN por el valor real de esa cabecera o de esa parte de la URL.",
        signature:
          "La firma es la del intento original, y muchos receptores rechazan las de hace más de 5 minutos.\nEn ese caso pon la marca de tiempo actual y una firma nueva, hecha con el secreto del endpoint.",
      },
    },
  },
});
