import { defineMessages } from "@/lib/i18n/define-messages";

export const overviewMessages = defineMessages({
  en: {
    title: "Overview",
    attention: {
      title: "Needs attention",
      description: "Active endpoints with failures in the last 24 hours, worst first.",
      none: "No endpoint is failing.",
      lastFailure: "See the delivery",
      counts: "{failed, number} failed · {pending, number} pending",
    },
    backlog: {
      title: "Backlog",
      pending: "Pending",
      oldest: "Oldest",
      due: "Waiting their turn",
      sending: "Sending",
      retrying: "Waiting to retry",
      held: "Held: endpoint inactive",
      workers: "Live workers",
      noWorkers: "None",
    },
    firstEndpoint: {
      title: "Start receiving webhooks",
      description: "Give the URL that your events should go to, then send it a test.",
    },
    setup: {
      title: "Send your first webhook",
      description: "Each step ticks itself off.",
      complete: "Your first webhook was delivered",
      completeDescription: "Chasqui is set up. This list goes away when you leave the page.",
      done: "Done",
      reference: "Browse the API",
      endpoint: {
        title: "Add an endpoint",
        hint: "The URL of a tenant's receiver. One on this machine needs Chasqui started with `--local`.",
      },
      key: {
        title: "Get an API key",
        hint: "Create one that can only publish, or put one that you have in `CHASQUI_KEY`.",
        created: "It is in the command below. Keep it now: it is not shown again.",
        action: "Create a key",
        name: "First publisher",
      },
      publish: { title: "Publish an event", hint: "Paste this into a terminal.", copy: "Copy the command" },
      land: {
        title: "See it delivered",
        hint: "Waiting for the receiver to acknowledge it.",
        landed: "The receiver acknowledged it.",
        action: "Open the delivery",
      },
    },
  },
  es: {
    title: "Resumen",
    attention: {
      title: "Requiere atención",
      description: "Endpoints activos con fallos en las últimas 24 horas, los peores primero.",
      none: "Ningún endpoint está fallando.",
      lastFailure: "Ver la entrega",
      counts:
        "{failed, plural, one {# fallida} other {# fallidas}} · {pending, plural, one {# pendiente} other {# pendientes}}",
    },
    backlog: {
      title: "Cola",
      pending: "Pendientes",
      oldest: "La más antigua",
      due: "Esperando su turno",
      sending: "Enviándose",
      retrying: "Esperando un reintento",
      held: "Retenidas: endpoint inactivo",
      workers: "Workers en marcha",
      noWorkers: "Ninguno",
    },
    firstEndpoint: {
      title: "Empieza a recibir webhooks",
      description: "Indica la URL a la que deben llegar tus eventos y envíale una prueba.",
    },
    setup: {
      title: "Envía tu primer webhook",
      description: "Cada paso se marca solo.",
      complete: "Tu primer webhook se entregó",
      completeDescription: "Chasqui está listo. Esta lista desaparece al salir de la página.",
      done: "Hecho",
      reference: "Explorar la API",
      endpoint: {
        title: "Añadir un endpoint",
        hint: "La URL del receptor de un cliente. Si está en esta máquina, arranca Chasqui con `--local`.",
      },
      key: {
        title: "Obtener una clave de API",
        hint: "Crea una que solo pueda publicar, o pon una que ya tengas en `CHASQUI_KEY`.",
        created: "Está en el comando de abajo. Guárdala ahora: no se vuelve a mostrar.",
        action: "Crear una clave",
        name: "Primera clave de publicación",
      },
      publish: { title: "Publicar un evento", hint: "Pega esto en una terminal.", copy: "Copiar el comando" },
      land: {
        title: "Ver cómo se entrega",
        hint: "Esperando a que el receptor lo confirme.",
        landed: "El receptor lo confirmó.",
        action: "Abrir la entrega",
      },
    },
  },
});
