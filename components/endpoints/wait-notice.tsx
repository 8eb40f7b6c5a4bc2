import { RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { Countdown, Time } from "@/components/ui/time";
import { useRetryEndpoint } from "@/lib/client/api/recovery";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { WAIT_LOOK } from "./endpoint-health";
import { Notice } from "./notice";

/** For an endpoint whose receiver has asked us to wait. */
export function WaitNotice({ endpointId, until }: { endpointId: string; until: string }): ReactNode {
  const t = useMessages(circuitMessages);
  const canReplay = useCan("replay");
  const resume = useRetryEndpoint(endpointId);
  const button = canReplay && (
    <Button icon={RotateCw} size="sm" busy={resume.isPending} onClick={() => resume.mutate()}>
      {t("wait.resume")}
    </Button>
  );
  return (
    <>
      <Notice {...WAIT_LOOK} action={button}>
        <p className="font-medium">
          {t("wait.asked")} <Time value={until} /> (<Countdown to={until} />
          ).
        </p>
        <p className="max-w-3xl">{t("wait.effect")}</p>
      </Notice>
      <ErrorNote error={resume.error} />
    </>
  );
}
