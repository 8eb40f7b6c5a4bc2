import { defineMessages } from "@/lib/i18n/define-messages";

export const confirmationMailMessages = defineMessages({
  en: {
    subject: "Confirm your address for webhook notices of {tenant}",
    heading: "Confirm your address",
    why: "Somebody at {tenant} asked that this address get mail when one of their webhook endpoints is failing, has recovered or has lost deliveries.",
    action: "Confirm my address",
    life: "The link works for {days, number} days.",
    ignore: "If you did not expect this, ignore it. You get no notices unless you confirm.",
  },
  es: {
    subject: "Confirma tu dirección para los avisos de webhooks de {tenant}",
    heading: "Confirma tu dirección",
    why: "Alguien de {tenant} pidió que esta dirección reciba un correo cuando uno de sus endpoints de webhooks falle, se recupere o pierda entregas.",
    action: "Confirmar mi dirección",
    life: "El enlace funciona durante {days, number} días.",
    ignore: "Si no lo esperabas, ignóralo. No recibirás avisos a menos que confirmes.",
  },
});
