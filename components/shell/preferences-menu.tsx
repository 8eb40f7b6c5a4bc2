import { Languages } from "lucide-react";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "@/components/ui/button";
import { Menu } from "@/components/ui/menu";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";
import { PreferenceChoices } from "./preference-choices";

/** For the end of a low bar. It is only an icon, unless it is to `showLabel`. */
export function PreferencesMenu({ showLabel = false }: { showLabel?: boolean }): ReactNode {
  const label = useMessages(shellMessages)("preferences");
  const look: ButtonProps = showLabel
    ? { size: "sm", children: label }
    : { "aria-label": label, className: "size-7 px-0" };
  return (
    <Menu trigger={<Button icon={Languages} variant="ghost" {...look} />} align="end">
      <PreferenceChoices />
    </Menu>
  );
}
