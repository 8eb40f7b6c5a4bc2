import { defineMessages } from "@/lib/i18n/define-messages";

export const recoveryMessages = defineMessages({
  en: {
    offer: {
      title: "This endpoint is answering again, and it missed some events.",
      failed: "{count, plural, one {# event} other {# events}} failed in the last {days} days.",
      waiting: "{count, plural, one {# delivery is} other {# deliveries are}} waiting to retry.",
      action: "Recover missed events",
      dismiss: "Not now",
    },
    title: "Recover missed events",
    description: "They go to {url} with their original ids, so the receiver must deduplicate.",
    inactive: "Nothing can be sent while the endpoint is inactive. Activate it first.",
    since: "From",
    sinceHint: "When they occurred, in local time.",
    until: "Until",
    untilHint: "Empty means up to now.",
    what: "What to send (never test events)",
    waiting: { label: "{count, number} waiting to retry", hint: "Retried now, whatever the range." },
    failed: { label: "{count, number} failed", hint: "Replayed, each with a full set of attempts." },
    skipped: {
      label: "{count, number} skipped",
      hint: "They occurred outside the activation window. Replayed along with the failed ones.",
    },
    reason: "Reason",
    reasonHint: "Required. It shows on each replayed delivery, in the portal too, and in the audit log.",
    submit: "{count, plural, =0 {Nothing to recover} one {Recover # event} other {Recover # events}}",
    running: "Recovery in progress",
    latest: "Last recovery",
    older: {
      count: "{count, plural, one {# older failure lies} other {# older failures lie}} outside this range.",
      widen: "Widen the range",
    },
    offeredReason: "Recovering missed events",
    more: "More options",
    types: "Event types",
    typesHint: "Replays only these, with commas between them. Retries are not narrowed.",
    missing: {
      label: "Add events that it never had a delivery for",
      count: "({count, number})",
      hint: "Such as those from before it was created or chose their type. Replayed along with the skipped ones.",
    },
  },
  es: {
    offer: {
      title: "Este endpoint vuelve a responder, y se perdió algunos eventos.",
      failed: "{count, plural, one {# evento falló} other {# eventos fallaron}} en los últimos {days} días.",
      waiting: "{count, plural, one {# entrega espera} other {# entregas esperan}} un reintento.",
      action: "Recuperar eventos perdidos",
      dismiss: "Ahora no",
    },
    title: "Recuperar eventos perdidos",
    description: "Van a {url} con sus ids originales, así que el receptor debe descartar duplicados.",
    inactive: "No se puede enviar nada mientras el endpoint esté inactivo. Actívalo primero.",
    since: "Desde",
    sinceHint: "Cuándo ocurrieron, en tu zona horaria.",
    until: "Hasta",
    untilHint: "Vacío significa hasta ahora.",
    what: "Qué enviar (nunca eventos de prueba)",
    waiting: {
      label: "{count, number} en espera de reintento",
      hint: "Se reintentan ahora, sin importar el intervalo.",
    },
    failed: {
      label: "{count, plural, one {# fallido} other {# fallidos}}",
      hint: "Se reenvían, cada uno con todos sus intentos.",
    },
    skipped: {
      label: "{count, plural, one {# omitido} other {# omitidos}}",
      hint: "Ocurrieron fuera de la ventana de activación. Se reenvían junto con los fallidos.",
    },
    reason: "Motivo",
    reasonHint:
      "Obligatorio. Se muestra en cada entrega reenviada, también en el portal, y en el registro de auditoría.",
    submit: "{count, plural, =0 {Nada que recuperar} one {Recuperar # evento} other {Recuperar # eventos}}",
    running: "Recuperación en curso",
    latest: "Última recuperación",
    older: {
      count:
        "{count, plural, one {# fallo anterior queda} other {# fallos anteriores quedan}} fuera de este intervalo.",
      widen: "Ampliar el intervalo",
    },
    offeredReason: "Recuperación de eventos perdidos",
    more: "Más opciones",
    types: "Tipos de evento",
    typesHint: "Solo se reenvían estos, separados por comas. No limita los reintentos.",
    missing: {
      label: "Añadir los eventos de los que nunca tuvo una entrega",
      count: "({count, number})",
      hint: "Como los anteriores a su creación o a que eligiera su tipo. Se reenvían junto con los omitidos.",
    },
  },
});
