import { defineMessages } from "@/lib/i18n/define-messages";

export const withdrawalMessages = defineMessages({
  en: {
    tag: "Withdrawn",
    notice: "This event was withdrawn. It is not sent again, and cannot be replayed.",
    operation: "See the bulk operation",
    reason: "Reason",
    reasonHint: "Required. Only operators see it, here and in the audit log.",
    withdraw: {
      open: "Withdraw event",
      title: "Withdraw this event?",
      effect:
        "{pending, plural, =0 {It has no pending delivery.} one {Its pending delivery is cancelled, though a request already on its way may still arrive.} other {Its # pending deliveries are cancelled, though a request already on its way may still arrive.}} Nobody can replay it until an admin undoes this. What was delivered is not taken back.",
    },
    undo: {
      open: "Undo withdrawal",
      title: "Undo this withdrawal?",
      effect: "The event can be replayed again, by its tenant too. Nothing is sent until someone replays it.",
    },
  },
  es: {
    tag: "Retirado",
    notice: "Este evento fue retirado. No se vuelve a enviar ni se puede reenviar.",
    operation: "Ver la operación masiva",
    reason: "Motivo",
    reasonHint: "Obligatorio. Solo lo ven los operadores, aquí y en el registro de auditoría.",
    withdraw: {
      open: "Retirar evento",
      title: "¿Retirar este evento?",
      effect:
        "{pending, plural, =0 {No tiene entregas pendientes.} one {Se cancela su entrega pendiente, aunque una petición ya en camino aún puede llegar.} other {Se cancelan sus # entregas pendientes, aunque una petición ya en camino aún puede llegar.}} Nadie podrá reenviarlo hasta que un administrador lo deshaga. Lo ya entregado no se recupera.",
    },
    undo: {
      open: "Deshacer la retirada",
      title: "¿Deshacer esta retirada?",
      effect:
        "El evento se podrá reenviar de nuevo, también por su cliente. No se envía nada hasta que alguien lo reenvíe.",
    },
  },
});
