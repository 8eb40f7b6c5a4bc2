import { defineMessages } from "@/lib/i18n/define-messages";

export const circuitMessages = defineMessages({
  en: {
    name: "Circuit",
    open: "Circuit open",
    means: "Deliveries wait while probes check whether the receiver is back.",
    cause: {
      gone: "Deliveries are waiting, because the receiver answered 410 Gone.",
      failures: "Deliveries are waiting, because many requests in a row failed.",
    },
    effect:
      "One at a time goes out as a probe, and a new event within a minute. The first success, or a new URL, releases them all. No event is skipped or lost meanwhile: deliveries wait for up to 30 days, and any that fail can be recovered.",
    since: "Circuit open since",
    lastFailure: "Last failure",
    nextProbe: "Next probe",
    nothingToProbe: "Nothing is pending to probe with. A test goes out at once.",
    onSchedule: "No delivery is tried more often than its retry schedule says.",
    probe: "Probe now",
    probeAsked: "Probe requested. If it succeeds, this notice goes away.",
    probeTooSoon: "A probe can be brought forward once a minute. A test goes out at any time.",
    recover: {
      title: "This endpoint’s circuit is open.",
      effect:
        "A recovery sends one delivery as a probe. At the first success, all the rest go out, and so does everything else that is pending.",
    },
    onUrlChange: {
      follow: "A new URL closes it, and everything pending goes out right away.",
      stop: "A new URL closes it, so new events go out right away.",
    },
    onActivation: "It is still open. A probe goes first, and the rest follow its success.",
    wait: {
      badge: "Asked to wait",
      asked: "The receiver asked us to wait until",
      effect: "Deliveries wait as the receiver asked, and then start again slowly. Waiting uses no attempt.",
      resume: "Resume now",
    },
  },
  es: {
    name: "Circuito",
    open: "Circuito abierto",
    means: "Las entregas esperan mientras se sondea si el receptor ha vuelto.",
    cause: {
      gone: "Las entregas están en espera porque el receptor respondió 410 Gone.",
      failures: "Las entregas están en espera porque fallaron muchas peticiones seguidas.",
    },
    effect:
      "Salen de una en una, como sondeo, y un evento nuevo en menos de un minuto. El primer éxito, o una URL nueva, las libera todas. Mientras tanto no se omite ni se pierde ningún evento: las entregas esperan hasta 30 días, y las que fallen se pueden recuperar.",
    since: "Circuito abierto desde",
    lastFailure: "Último fallo",
    nextProbe: "Próximo sondeo",
    nothingToProbe: "No hay nada pendiente con que sondear. Una prueba sale de inmediato.",
    onSchedule: "Ninguna entrega se intenta más a menudo de lo que marca su calendario.",
    probe: "Sondear ahora",
    probeAsked: "Sondeo solicitado. Si tiene éxito, este aviso desaparece.",
    probeTooSoon: "El sondeo se puede adelantar una vez por minuto. Una prueba sale en cualquier momento.",
    recover: {
      title: "El circuito de este endpoint está abierto.",
      effect:
        "Una recuperación envía una entrega como sondeo. Con el primer éxito salen las demás, y también todo lo que esté pendiente.",
    },
    onUrlChange: {
      follow: "Una URL nueva lo cierra, y todo lo pendiente sale de inmediato.",
      stop: "Una URL nueva lo cierra, así que los eventos nuevos salen de inmediato.",
    },
    onActivation: "Sigue abierto. Primero sale un sondeo y, si tiene éxito, todo lo demás.",
    wait: {
      badge: "Pidió esperar",
      asked: "El receptor nos pidió esperar hasta el",
      effect:
        "Las entregas esperan lo que pidió el receptor y luego se reanudan poco a poco. Esperar no gasta intentos.",
      resume: "Reanudar ahora",
    },
  },
});
