import { defineMessages } from "@/lib/i18n/define-messages";

export const shellMessages = defineMessages({
  en: {
    navigation: "Main",
    openMenu: "Open the menu",
    skipToContent: "Skip to content",
    screens: { deliveries: "Deliveries" },
    preferences: "Language and theme",
    language: "Language",
    theme: "Theme",
    themes: { system: "System", light: "Light", dark: "Dark" },
    signOut: "Sign out",
    outage: "Chasqui is not answering. What you see may be out of date. Reconnecting…",
    notFound: { title: "Page not found", description: "There is nothing at this address.", action: "Go to Chasqui" },
    crash: { title: "This page stopped working", description: "Deliveries are not affected.", action: "Reload" },
  },
  es: {
    navigation: "Principal",
    openMenu: "Abrir el menú",
    skipToContent: "Saltar al contenido",
    screens: { deliveries: "Entregas" },
    preferences: "Idioma y tema",
    language: "Idioma",
    theme: "Tema",
    themes: { system: "Del sistema", light: "Claro", dark: "Oscuro" },
    signOut: "Cerrar sesión",
    outage: "Chasqui no responde. Lo que ves puede estar desactualizado. Reconectando…",
    notFound: { title: "Página no encontrada", description: "No hay nada en esta dirección.", action: "Ir a Chasqui" },
    crash: { title: "Esta página dejó de funcionar", description: "No afecta a las entregas.", action: "Recargar" },
  },
});
