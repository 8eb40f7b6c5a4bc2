import { defineMessages } from "@/lib/i18n/define-messages";

export const referenceMessages = defineMessages({
  en: {
    title: "API reference",
    heading: "API reference",
    download: "Download the OpenAPI document",
    setKey: "Set an API key to try requests",
    tryNote: "Requests are real, and go to this installation. The key is forgotten when you leave the page.",
  },
  es: {
    title: "Referencia de la API",
    heading: "Referencia de la API (en inglés)",
    download: "Descargar el documento OpenAPI",
    setKey: "Indica una clave de API para probar solicitudes",
    tryNote: "Las solicitudes son reales y van a esta instalación. La clave se olvida al salir de la página.",
  },
});
