import { defineMessages } from "@/lib/i18n/define-messages";

/** The words of `components/ui`. */
export const commonMessages = defineMessages({
  en: {
    loading: "Loading",
    close: "Close",
    cancel: "Cancel",
    done: "Done",
    saved: "Saved",
    showMore: "Show more",
    copied: "Copied",
    copyFailed: "The browser did not allow copying",
    removeFilter: "Remove filter: {name}",
    time: { missing: "Choose a date and a time.", partial: "Complete the date and time, or clear them." },
    error: {
      title: "This could not be loaded",
      unreachable: "The server did not answer.",
      unexpected: "The server answered with an unexpected error ({status}).",
      retry: "Try again",
    },
    json: {
      view: "View",
      formatted: "Formatted",
      raw: "Raw",
      copy: "Copy the exact bytes",
      download: "Download",
      partial: "Showing {shown, number} of {total, number} characters",
    },
    earlier: {
      title: "Your first try was already created, but its answer was lost.",
      description: "That one is shown here. What you edited afterwards was not saved.",
      dismiss: "Got it",
    },
    conflict: {
      title: "Not saved: someone else changed this while you were editing. It now says:",
      empty: "(empty)",
      next: "Your draft is kept. Save again to replace their change with it.",
      takeTheirs: "Use theirs",
    },
  },
  es: {
    loading: "Cargando",
    close: "Cerrar",
    cancel: "Cancelar",
    done: "Listo",
    saved: "Guardado",
    showMore: "Mostrar más",
    copied: "Copiado",
    copyFailed: "El navegador no permitió copiar",
    removeFilter: "Quitar filtro: {name}",
    time: { missing: "Elige una fecha y una hora.", partial: "Completa la fecha y la hora, o bórralas." },
    error: {
      title: "No se pudo cargar",
      unreachable: "El servidor no respondió.",
      unexpected: "El servidor respondió con un error inesperado ({status}).",
      retry: "Intentar de nuevo",
    },
    json: {
      view: "Vista",
      formatted: "Con formato",
      raw: "Original",
      copy: "Copiar los bytes exactos",
      download: "Descargar",
      partial: "Se muestran {shown, number} de {total, number} caracteres",
    },
    earlier: {
      title: "Tu primer intento ya se había creado, pero su respuesta se perdió.",
      description: "Es el que se muestra aquí. Lo que editaste después no se guardó.",
      dismiss: "Entendido",
    },
    conflict: {
      title: "No se guardó: alguien más cambió esto mientras editabas. Ahora dice:",
      empty: "(vacío)",
      next: "Tu borrador se conserva. Guarda de nuevo para reemplazar su cambio con él.",
      takeTheirs: "Usar su versión",
    },
  },
});
