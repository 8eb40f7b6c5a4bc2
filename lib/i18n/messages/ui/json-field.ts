import { defineMessages } from "@/lib/i18n/define-messages";

export const jsonFieldMessages = defineMessages({
  en: {
    syntax: "This is not valid JSON: see line {line, number}, column {column, number}.",
    shape: "Must be a JSON object or array.",
    notObject: "Must be a JSON object.",
  },
  es: {
    syntax: "No es JSON válido: revisa la línea {line, number}, columna {column, number}.",
    shape: "Debe ser un objeto o un array JSON.",
    notObject: "Debe ser un objeto JSON.",
  },
});
