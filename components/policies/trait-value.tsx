import type { ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { policyFieldMessages } from "@/lib/i18n/messages/ui/policy-fields";
import type { Trait } from "./policy-traits";

export function TraitValue({ trait: { value, isCode } }: { trait: Trait }): ReactNode {
  const t = useMessages(policyFieldMessages);
  if (value === null) return t("value.notSent");
  return isCode ? <code className="text-xs wrap-anywhere">{value}</code> : value;
}
