import type { ProblemCode } from "@/lib/contracts/problems";
import { defineMessages } from "@/lib/i18n/define-messages";

export const problemMessages = defineMessages<Record<ProblemCode, string>>({
  en: {
    invalid_json: "The body is not valid JSON: see line {line, number}, column {column, number}.",
    invalid_encoding: "The body is not UTF-8. Save or encode it as UTF-8, uncompressed, and send it again.",
    unreadable_request: "The request was cut short, or its URL is not properly percent-encoded.",
    idempotency_key_required: "Send an Idempotency-Key header with a value of your own, so that a repeat is harmless.",
    unauthorized:
      "Send a valid API key as “Authorization: Bearer '<key>'”. This one is missing, unknown, expired or revoked.",
    forbidden: "This credential lacks the “{permission}” permission. Ask an administrator for one that has it.",
    cross_site_request: "This request came from another site. Use an API key, or check CHASQUI_PUBLIC_URL.",
    not_found: "There is nothing here. Check the path and the id.",
    method_not_allowed: "This path takes {allowed}.",
    idempotency_conflict:
      "The idempotency key “{key}”{where} was already used with other content. Use a new key for a new request.",
    policy_exists: "A policy named “{name}” exists already. Choose another name, or change that one.",
    policy_in_use:
      "{count, plural, one {# endpoint uses} other {# endpoints use}} this policy. Move them to another one first.",
    policy_read_only: "“{name}” is built in and cannot be changed. Make a policy that extends it.",
    payload_erased: "This event’s payload was erased. Publish a new event if it is still needed.",
    link_expired: "This link has expired or was used already. Ask for a new one.",
    payload_too_large:
      "{field} is {bytes, number} bytes, over the limit of {limit} bytes (CHASQUI_MAX_PAYLOAD_BYTES). Send less, or a link to the data.",
    request_too_large: "The request is over the limit of {limit} bytes. Send less at a time.",
    invalid_request: "The request is not valid. {issues}",
    internal_error: "Something went wrong on our side. The server’s log has the cause.",
    unavailable: "The database is not answering. Try again shortly.",
    wrong_credentials: "The e-mail address or the password is wrong.",
    too_many_sign_ins: "Too many sign-in attempts. Try again in {seconds, number} s.",
  },
  es: {
    invalid_json: "El cuerpo no es JSON válido: revisa la línea {line, number}, columna {column, number}.",
    invalid_encoding:
      "El cuerpo no está en UTF-8. Guárdalo o codifícalo como UTF-8, sin comprimir, y envíalo de nuevo.",
    unreadable_request: "La solicitud llegó incompleta o su URL está mal codificada.",
    idempotency_key_required:
      "Envía una cabecera Idempotency-Key con un valor propio, para que repetirla no tenga efecto.",
    unauthorized:
      "Envía una clave de API válida como «Authorization: Bearer '<clave>'». Esta falta, no existe, caducó o fue revocada.",
    forbidden: "Esta credencial no tiene el permiso «{permission}». Pide a un administrador una que lo tenga.",
    cross_site_request: "Esta solicitud vino de otro sitio. Usa una clave de API o revisa CHASQUI_PUBLIC_URL.",
    not_found: "Aquí no hay nada. Revisa la ruta y el id.",
    method_not_allowed: "Esta ruta acepta {allowed}.",
    idempotency_conflict:
      "La clave de idempotencia «{key}»{where} ya se usó con otro contenido. Usa una clave nueva para una solicitud nueva.",
    policy_exists: "Ya existe una política llamada «{name}». Elige otro nombre o modifica esa.",
    policy_in_use:
      "{count, plural, one {# endpoint usa} other {# endpoints usan}} esta política. Muévelos primero a otra.",
    policy_read_only: "«{name}» viene incorporada y no se puede cambiar. Crea una política que la extienda.",
    payload_erased: "El contenido de este evento fue borrado. Publica un evento nuevo si aún hace falta.",
    link_expired: "Este enlace caducó o ya se usó. Pide uno nuevo.",
    payload_too_large:
      "{field} ocupa {bytes, number} bytes y supera el límite de {limit} bytes (CHASQUI_MAX_PAYLOAD_BYTES). Envía menos, o un enlace a los datos.",
    request_too_large: "La solicitud supera el límite de {limit} bytes. Envía menos cada vez.",
    invalid_request: "La solicitud no es válida. {issues}",
    internal_error: "Algo falló de nuestro lado. La causa está en el registro del servidor.",
    unavailable: "La base de datos no responde. Inténtalo de nuevo en un momento.",
    wrong_credentials: "El correo o la contraseña no son correctos.",
    too_many_sign_ins: "Demasiados intentos de inicio de sesión. Inténtalo de nuevo en {seconds, number} s.",
  },
});
