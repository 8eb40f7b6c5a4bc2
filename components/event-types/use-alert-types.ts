import { ALERT_NAMES } from "@/lib/client/alerts";
import { useMessages } from "@/lib/client/use-messages";
import { alertMessages } from "@/lib/i18n/messages/ui/alerts";

/** The catalogue of the operator's own tenant. */
export function useAlertTypes(): { name: string; description: string }[] {
  const t = useMessages(alertMessages);
  return Object.entries(ALERT_NAMES).map(([name, key]) => ({ name, description: t(`type.${key}`) }));
}

/** Chasqui's own description of an event type, if it is one of its alerts. */
export function useAlertDescription(): (name: string) => string | undefined {
  const types = useAlertTypes();
  return (name) => types.find((type) => type.name === name)?.description;
}
