import { PORTAL_USER } from "@/lib/contracts/access/portal-user";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { useMessages } from "./use-messages";

/** What to call an actor. The name that a portal link gets by default is stored in English. */
export function useActorName(): (actor: { type: string; name: string }) => string {
  const t = useMessages(commonMessages);
  return ({ type, name }) => (type === "portal" && name === PORTAL_USER ? t("portalUser") : name);
}
