import { addContactSchema, contactPageSchema, contactSchema, setContactsSchema } from "@/lib/contracts/access/contacts";
import { tenantParamsSchema } from "@/lib/contracts/access/tenants";
import { pageQuerySchema } from "@/lib/contracts/common/pages";
import { addContact } from "@/lib/domain/contacts/add";
import { listContacts } from "@/lib/domain/contacts/list";
import { setContacts } from "@/lib/domain/contacts/set";
import { defineHandler } from "@/lib/http/handler";
import { Reply } from "@/lib/http/route";

export const GET = defineHandler({
  operationId: "listContacts",
  summary: "List a tenant's contacts",
  permission: "read",
  params: tenantParamsSchema,
  query: pageQuerySchema,
  response: contactPageSchema,
  handle: ({ context, params, query }) => listContacts(context, params.id, query),
});

export const POST = defineHandler({
  operationId: "addContact",
  summary: "Add a contact",
  description:
    "With an admin key it is confirmed at once, unless it has unsubscribed. With a portal token it is mailed a link to confirm. An address that is listed already is answered with 200.",
  example: { email: "developer@example.com", locale: "en" },
  refusals: ["mail_not_configured", "too_many_confirmations"],
  permission: "manage_endpoints",
  params: tenantParamsSchema,
  body: addContactSchema,
  status: 201,
  response: contactSchema,
  otherResponse: { status: 200, type: "application/json", schema: contactSchema },
  async handle({ context, params, body }) {
    const { contact, isNew } = await addContact(context, params.id, body);
    return isNew ? contact : Reply.json(contact, {}, 200);
  },
});

export const PUT = defineHandler({
  operationId: "setContacts",
  summary: "Set a tenant's contacts",
  description:
    "Replaces those that operators have set, and answers with the whole list. Those added in the portal stay, and whoever has unsubscribed stays so.",
  example: { contacts: [{ email: "developer@example.com", locale: "en" }] },
  permission: "manage_tenants",
  params: tenantParamsSchema,
  body: setContactsSchema,
  response: contactPageSchema,
  handle: ({ context, params, body }) => setContacts(context, params.id, body.contacts),
});
