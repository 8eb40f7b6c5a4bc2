import { ChevronsUpDown, KeyRound, LogOut } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { PasswordDialog } from "@/components/auth/password-dialog";
import { Button } from "@/components/ui/button";
import { Menu, MenuItem, MenuSeparator } from "@/components/ui/menu";
import { ErrorNote } from "@/components/ui/states";
import { useCaller } from "@/lib/client/caller";
import { useCustomAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { authMessages } from "@/lib/i18n/messages/ui/auth";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";
import { PreferenceChoices } from "./preference-choices";

export function AccountMenu(): ReactNode {
  const t = useMessages(shellMessages);
  const auth = useMessages(authMessages);
  const button = useRef<HTMLButtonElement>(null);
  const [changingPassword, setChangingPassword] = useState(false);
  const { name } = useCaller().actor;
  const signOut = useCustomAction([], async (api) => {
    await api.send("POST /api/auth/sign-out", {}, undefined);
    // A full load leaves nothing of the session in memory.
    location.replace("/sign-in");
  });

  function changePassword(): void {
    // A dialog gives the focus back to where it found it, and the menu's item will be gone by then.
    button.current?.focus();
    setChangingPassword(true);
  }

  const trigger = (
    <Button ref={button} variant="ghost" className="h-10 w-full gap-2 px-2 text-ink">
      <span aria-hidden className="grid size-6 shrink-0 place-items-center rounded-full bg-line text-xs uppercase">
        {Array.from(name)[0]}
      </span>
      <span className="flex-1 truncate text-left">{name}</span>
      <ChevronsUpDown className="text-muted" />
    </Button>
  );
  return (
    <div className="flex flex-col gap-2 p-2">
      <ErrorNote error={signOut.error} />
      <Menu trigger={trigger}>
        <PreferenceChoices />
        <MenuSeparator />
        <MenuItem onSelect={changePassword}>
          <KeyRound className="text-muted" />
          {auth("change.title")}
        </MenuItem>
        <MenuItem onSelect={() => signOut.mutate()}>
          <LogOut className="text-muted" />
          {t("signOut")}
        </MenuItem>
      </Menu>
      {changingPassword && <PasswordDialog onClose={() => setChangingPassword(false)} />}
    </div>
  );
}
