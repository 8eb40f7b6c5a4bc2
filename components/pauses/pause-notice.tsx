import { CirclePause, Play } from "lucide-react";
import Link from "next/link";
import { useId, type ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { DialogButton } from "@/components/ui/dialog";
import { Callout, type StatusLook } from "@/components/ui/status";
import { targetOf, useHeld } from "@/lib/client/api/pauses";
import { useMessages } from "@/lib/client/use-messages";
import type { Pause } from "@/lib/contracts/endpoints/pauses";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";
import { PauseOrigin, PauseTitle } from "./pause-text";
import { ResumeDialog } from "./resume-dialog";

export const PAUSED_LOOK: StatusLook = { tone: "warning", icon: CirclePause };

function HeldLink({ pause }: { pause: Pause }): ReactNode {
  const t = useMessages(pauseMessages);
  const logLink = useLogLink();
  const target = targetOf(pause);
  const count = useHeld(target).data?.count;
  // A screen reader is not to read out each new count.
  return (
    <span aria-live="off" className="whitespace-nowrap tabular-nums">
      {count !== undefined && (
        <Link href={logLink({ ...target, status: "held" })} prefetch={false} className="underline underline-offset-2">
          {t("held", { count })}
        </Link>
      )}
    </span>
  );
}

interface PauseNoticeProps {
  pause: Pause;
  /** False in a long list, since each count is a request. */
  counted?: boolean;
  className?: string;
}

/** Resume stands beside the title, where a docked panel does not cover it. On a phone it goes last. */
export function PauseNotice({ pause, counted = true, className }: PauseNoticeProps): ReactNode {
  const t = useMessages(pauseMessages);
  const titleId = useId();
  return (
    <Callout {...PAUSED_LOOK} className={className}>
      <div className="flex flex-wrap items-center gap-x-3 gap-y-0.5">
        <strong id={titleId} className="min-w-0 font-semibold">
          <PauseTitle pause={pause} />
        </strong>{" "}
        <div className="flex items-center gap-3 max-sm:order-last">
          {counted && pause.actor && <HeldLink pause={pause} />}
          {pause.can_resume && (
            <DialogButton
              icon={Play}
              size="sm"
              aria-describedby={titleId}
              className="-my-0.5 h-6 tap:my-1"
              dialog={(close) => <ResumeDialog pause={pause} onClose={close} />}
            >
              {t("resume.submit")}
            </DialogButton>
          )}
        </div>
        <p className="line-clamp-3 basis-full">
          <PauseOrigin pause={pause} />
        </p>
      </div>
    </Callout>
  );
}
