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
    leftOut: {
      title: "Left out:",
      cancelled: "{count, number} cancelled by hand",
      too_old: "{count, number} older than the policy allows",
      erased: "{count, number} with an erased payload",
      cooling_down: "{count, number} replayed too recently",
    },
    reason: "Reason",
    reasonHint: "Required. It shows on each replayed delivery, in the portal too, and in the audit log.",
    submit: "{count, plural, =0 {Nothing to recover} one {Recover # event} other {Recover # events}}",
    running: "Recovery in progress",
    latest: "Last recovery",
    progress: {
      label: "Events with a result",
      running: "Queued {replayed, number} of {total, number}…",
      paused: "Paused at {replayed, number} of {total, number} while the endpoint is inactive",
      cancelled: "Cancelled after {replayed, number} of {total, number}. What was queued still goes out.",
      delivered:
        "{all, plural, =0 {There was nothing left to recover} one {The event was delivered} other {All # events were delivered}}",
      cancel: "Cancel the rest",
      sending: "{delivered, number} of {all, number} delivered so far…",
      undelivered:
        "{all, plural, one {The event was not delivered} other {{missing, plural, one {# of {all, number} events was} other {# of {all, number} events were}} not delivered}}",
    },
    outcome: {
      delivered: "{count, number} delivered",
      pending: "{count, number} pending",
      failed: "{count, number} failed",
      see: "See the deliveries",
      retrying: "{count, number} failed again, will retry",
      cause: "{count, plural, one {# event} other {# events}}: {why}",
    },
    carriesOn: "Closing this stops nothing.",
    done: "Done",
    older: {
      count: "{count, plural, one {# older failure lies} other {# older failures lie}} outside this range.",
      widen: "Widen the range",
    },
    offeredReason: "Recovering missed events",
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
    leftOut: {
      title: "Quedan fuera:",
      cancelled: "{count, plural, one {# cancelado} other {# cancelados}} a mano",
      too_old: "{count, plural, one {# más antiguo} other {# más antiguos}} de lo que permite la política",
      erased: "{count, number} con el contenido borrado",
      cooling_down: "{count, plural, one {# reenviado} other {# reenviados}} hace muy poco",
    },
    reason: "Motivo",
    reasonHint:
      "Obligatorio. Se muestra en cada entrega reenviada, también en el portal, y en el registro de auditoría.",
    submit: "{count, plural, =0 {Nada que recuperar} one {Recuperar # evento} other {Recuperar # eventos}}",
    running: "Recuperación en curso",
    latest: "Última recuperación",
    progress: {
      label: "Eventos con resultado",
      running: "En cola: {replayed, number} de {total, number}…",
      paused: "En pausa en {replayed, number} de {total, number} mientras el endpoint esté inactivo",
      cancelled: "Cancelada tras {replayed, number} de {total, number}. Lo que ya estaba en cola se envía igual.",
      delivered:
        "{all, plural, =0 {No quedaba nada que recuperar} one {Se entregó el evento} other {Se entregaron los # eventos}}",
      cancel: "Cancelar el resto",
      sending: "Entregados hasta ahora: {delivered, number} de {all, number}…",
      undelivered:
        "{all, plural, one {No se entregó el evento} other {{missing, plural, one {No se entregó #} other {No se entregaron #}} de {all, number} eventos}}",
    },
    outcome: {
      delivered: "{count, plural, one {# entregado} other {# entregados}}",
      pending: "{count, plural, one {# pendiente} other {# pendientes}}",
      failed: "{count, plural, one {# fallido} other {# fallidos}}",
      see: "Ver las entregas",
      retrying:
        "{count, plural, one {# volvió a fallar, se reintentará} other {# volvieron a fallar, se reintentarán}}",
      cause: "{count, plural, one {# evento} other {# eventos}}: {why}",
    },
    carriesOn: "Cerrar esta ventana no detiene nada.",
    done: "Listo",
    older: {
      count:
        "{count, plural, one {# fallo anterior queda} other {# fallos anteriores quedan}} fuera de este intervalo.",
      widen: "Ampliar el intervalo",
    },
    offeredReason: "Recuperación de eventos perdidos",
  },
});
