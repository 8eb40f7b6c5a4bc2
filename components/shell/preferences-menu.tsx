import { Languages } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";
import { PreferenceChoices } from "./preference-choices";

/** For the end of a low bar. */
export function PreferencesMenu(): ReactNode {
  const t = useMessages(shellMessages);
  const trigger = <Button icon={Languages} variant="ghost" aria-label={t("preferences")} className="size-7 px-0" />;
  return (
    <Menu trigger={trigger} align="end">
      <PreferenceChoices />
    </Menu>
  );
}
