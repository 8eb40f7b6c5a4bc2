import { z } from "zod";
import { pageSchema } from "@/lib/contracts/common/pages";
import { emailSchema } from "./operators";
import { brandingSchema, localeSchema } from "./portal";
import { tenantParamsSchema } from "./tenants";
import { idSchema, omittable, timeSchema } from "@/lib/contracts/common/fields";
import { LIMITS } from "@/lib/contracts/common/limits";

export const contactParamsSchema = tenantParamsSchema.extend({ contact_id: idSchema });
export type ContactParams = z.infer<typeof contactParamsSchema>;

export const addContactSchema = z.strictObject({
  email: emailSchema,
  locale: omittable(localeSchema).describe("Left out, a contact keeps its language, and a new one gets the request's."),
});
export type AddContactInput = z.infer<typeof addContactSchema>;

export const setContactsSchema = z.strictObject({ contacts: z.array(addContactSchema).max(LIMITS.contactsPerTenant) });

export const changeContactSchema = z.strictObject({ locale: localeSchema });
export type ChangeContactInput = z.infer<typeof changeContactSchema>;

export const contactSchema = z
  .object({
    id: z.string(),
    tenant_id: z.string(),
    email: z.string(),
    locale: localeSchema,
    status: z.enum(["pending", "confirmed", "unsubscribed"]).describe("Only a confirmed contact gets mail."),
    source: z.enum(["operator", "portal"]).describe("Who added it."),
    confirmation_expires_at: timeSchema.nullable().describe("When the link that waits to be confirmed ends."),
    created_at: timeSchema,
  })
  .meta({ id: "Contact" });
export type Contact = z.infer<typeof contactSchema>;

export const contactPageSchema = pageSchema(contactSchema).meta({ id: "ContactPage" });

export const contactLinkSchema = z
  .object({
    purpose: z.enum(["confirm", "unsubscribe"]),
    state: z.enum(["open", "done", "expired"]).describe("`done`: the contact already is as the link would leave it."),
    email: z.string(),
    locale: localeSchema,
    tenant_name: z.string(),
    branding: brandingSchema,
  })
  .meta({ id: "ContactLink" });
export type ContactLink = z.infer<typeof contactLinkSchema>;

export const usedContactLinkSchema = contactSchema.pick({ email: true, status: true }).meta({ id: "UsedContactLink" });
export type UsedContactLink = z.infer<typeof usedContactLinkSchema>;
