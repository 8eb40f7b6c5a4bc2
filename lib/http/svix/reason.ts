import type { Context } from "@/lib/domain/context";
import { translatorFor } from "@/lib/i18n/define-messages";
import { svixReasons } from "@/lib/i18n/messages/svix";

const translate = translatorFor(svixReasons);

/** The audit log wants a reason where Svix's API takes none. */
export function defaultReason({ locale }: Context, deed: keyof typeof svixReasons.en): string {
  return translate(locale, deed);
}
