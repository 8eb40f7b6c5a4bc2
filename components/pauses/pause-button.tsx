import { Pause as PauseIcon, Play } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton, type ButtonProps } from "@/components/ui/button";
import { usePauser, usePauses, type PauseTarget } from "@/lib/client/api/pauses";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { PERMISSION_FOR, scopeOf } from "@/lib/contracts/endpoints/pause-scope";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";
import { PauseDialog } from "./pause-dialog";
import { ResumeDialog } from "./resume-dialog";

interface PauseButtonProps extends ButtonProps {
  target: PauseTarget;
  /** The tenant's name, for the dialog. */
  name?: string;
  iconOnly?: boolean;
  /** For a page that opens the dialog itself. */
  onPause?: () => void;
}

/** Pause or, where the caller's own side has paused this very target, Resume. It is there only for who may. */
export function PauseButton({ target, name, iconOnly, onPause, ...look }: PauseButtonProps): ReactNode {
  const t = useMessages(pauseMessages);
  const scope = scopeOf(target);
  const [own] = usePauses({ ...target, scope, by: usePauser(), limit: 1 });
  const [pausing, setPausing] = useState(false);
  // By id, so that the dialog goes if someone else resumes first, and does not come back with the next pause.
  const [resumingId, setResumingId] = useState<string>();
  if (!useCan(PERMISSION_FOR[scope])) return null;
  const label = t(`${own ? "resume" : "pause"}.button.${scope}`);
  const onClick = own ? (): void => setResumingId(own.id) : (onPause ?? ((): void => setPausing(true)));
  const button = { ...look, icon: own ? Play : PauseIcon, onClick };
  return (
    <>
      {iconOnly ? <IconButton {...button} label={label} /> : <Button {...button}>{label}</Button>}
      {pausing && <PauseDialog target={target} name={name} onClose={() => setPausing(false)} />}
      {own && own.id === resumingId && <ResumeDialog pause={own} onClose={() => setResumingId(undefined)} />}
    </>
  );
}
