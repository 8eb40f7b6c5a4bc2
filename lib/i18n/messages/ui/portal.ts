import { defineMessages } from "@/lib/i18n/define-messages";

export const portalMessages = defineMessages({
  en: {
    name: "Webhooks",
    readOnly: { title: "Read-only.", description: "This link cannot change anything or reveal secrets." },
    expired: {
      title: "This link has expired",
      description: "Portal links work for a limited time. Your webhooks are not affected.",
    },
    missing: {
      title: "This page needs a portal link",
      description: "The link that you followed is incomplete, or was opened in another tab.",
    },
    reloadPage: "Reload this page to get a new link.",
    openAgain: "Open the portal again from your account, or ask whoever sent you the link for a new one.",
    revoked: {
      title: "This link was revoked",
      description: "Whoever provides this portal has withdrawn it. Your webhooks are not affected.",
    },
    ended: { title: "This link does not work", description: "It is no longer valid, or it was not copied whole." },
    outage: "The server is not answering. What you see may be out of date. Reconnecting…",
  },
  es: {
    name: "Webhooks",
    readOnly: { title: "Solo lectura.", description: "Este enlace no permite hacer cambios ni ver secretos." },
    expired: {
      title: "Este enlace caducó",
      description: "Los enlaces del portal funcionan por un tiempo limitado. Tus webhooks no se ven afectados.",
    },
    missing: {
      title: "Esta página necesita un enlace del portal",
      description: "El enlace que seguiste está incompleto o se abrió en otra pestaña.",
    },
    reloadPage: "Recarga esta página para obtener un enlace nuevo.",
    openAgain: "Vuelve a abrir el portal desde tu cuenta o pide un enlace nuevo a quien te lo envió.",
    revoked: {
      title: "Este enlace fue revocado",
      description: "Quien ofrece este portal lo retiró. Tus webhooks no se ven afectados.",
    },
    ended: { title: "Este enlace no funciona", description: "Ya no es válido o no se copió completo." },
    outage: "El servidor no responde. Lo que ves puede estar desactualizado. Reconectando…",
  },
});
