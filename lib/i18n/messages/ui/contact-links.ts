import { defineMessages } from "@/lib/i18n/define-messages";

export const contactLinkMessages = defineMessages({
  en: {
    confirm: {
      open: {
        title: "Confirm your address",
        description:
          "{email} will get mail when a webhook endpoint of {tenant} is failing, has recovered or has lost deliveries.",
      },
      action: "Confirm",
      done: {
        title: "Your address is confirmed",
        description:
          "{email} gets the webhook notices of {tenant}. Each one has a link to unsubscribe. You can close this page.",
      },
    },
    unsubscribe: {
      open: {
        title: "Stop these notices?",
        description: "{email} will get no more mail about the webhook endpoints of {tenant}, even when one is failing.",
      },
      action: "Unsubscribe",
      done: {
        title: "You are unsubscribed",
        description:
          "{email} gets no more webhook notices of {tenant}. If you change your mind, ask for a new link in the webhook portal.",
      },
    },
    expired: {
      title: "This link has expired",
      description: "Nothing was changed. To get the notices of {tenant}, ask for a new link in the webhook portal.",
    },
    unknown: {
      title: "This link does not work",
      confirm:
        "A newer mail may have replaced it, or it was cut short. Use the latest mail, or ask for a new link in the webhook portal.",
      unsubscribe:
        "It may have been cut short: try it again from the mail. If it is whole, the account is gone and sends you nothing more.",
    },
  },
  es: {
    confirm: {
      open: {
        title: "Confirma tu dirección",
        description:
          "{email} recibirá un correo cuando un endpoint de webhooks de {tenant} falle, se recupere o pierda entregas.",
      },
      action: "Confirmar",
      done: {
        title: "Tu dirección está confirmada",
        description:
          "{email} recibe los avisos de webhooks de {tenant}. Cada uno trae un enlace para darte de baja. Puedes cerrar esta página.",
      },
    },
    unsubscribe: {
      open: {
        title: "¿Dejar de recibir estos avisos?",
        description:
          "{email} no recibirá más correos sobre los endpoints de webhooks de {tenant}, ni siquiera cuando uno falle.",
      },
      action: "Darme de baja",
      done: {
        title: "Te has dado de baja",
        description:
          "{email} ya no recibe avisos de webhooks de {tenant}. Si cambias de idea, pide un enlace nuevo en el portal de webhooks.",
      },
    },
    expired: {
      title: "Este enlace caducó",
      description:
        "No se cambió nada. Para recibir los avisos de {tenant}, pide un enlace nuevo en el portal de webhooks.",
    },
    unknown: {
      title: "Este enlace no funciona",
      confirm:
        "Puede que un correo más reciente lo haya sustituido, o que esté incompleto. Usa el último correo, o pide un enlace nuevo en el portal de webhooks.",
      unsubscribe:
        "Puede que esté incompleto: ábrelo de nuevo desde el correo. Si está entero, la cuenta ya no existe y no te enviará nada más.",
    },
  },
});
