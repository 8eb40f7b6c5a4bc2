import { changeContactSchema, contactParamsSchema, contactSchema } from "@/lib/contracts/access/contacts";
import { changeContact } from "@/lib/domain/contacts/change";
import { removeContact } from "@/lib/domain/contacts/remove";
import { defineHandler } from "@/lib/http/handler";

export const PATCH = defineHandler({
  operationId: "updateContact",
  summary: "Change a contact's language",
  example: { locale: "es" },
  permission: "manage_endpoints",
  params: contactParamsSchema,
  body: changeContactSchema,
  response: contactSchema,
  handle: ({ context, params, body }) => changeContact(context, params, body),
});

export const DELETE = defineHandler({
  operationId: "removeContact",
  summary: "Remove a contact",
  description: "Mail that has not left yet is dropped. An unsubscription still holds if the address is added again.",
  permission: "manage_endpoints",
  params: contactParamsSchema,
  handle: ({ context, params }) => removeContact(context, params),
});
