import { linkPageUrl, oneClickUrl } from "./urls";
import type { Locale } from "@/lib/i18n/locales";
import type { Transaction } from "@/lib/platform/database/connect";
import type { Services } from "@/lib/platform/services";

export interface Recipient {
  tenant_id: string;
  email: string;
  locale: Locale;
  /** The page for a person. */
  unsubscribe_url: string;
  /** For `List-Unsubscribe`. */
  one_click_url: string;
}

/** Who gets these tenants' mail. */
export async function recipientsOf(tx: Transaction, services: Services, tenantIds: string[]): Promise<Recipient[]> {
  const { settings, cipher } = services;
  const rows = await tx.contact.findMany({ where: { tenant_id: { in: tenantIds }, status: "confirmed" } });
  return rows.map(({ tenant_id, email, locale, sealed_unsubscribe_token }) => {
    const token = cipher.open(sealed_unsubscribe_token);
    return {
      tenant_id,
      email,
      locale: locale as Locale,
      unsubscribe_url: linkPageUrl(settings, "unsubscribe", token),
      one_click_url: oneClickUrl(settings, token),
    };
  });
}
