import { TriangleAlert } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useLogLink } from "@/components/deliveries/use-log-address";
import { Consequences } from "@/components/endpoints/consequences";
import { TEXT_LINK } from "@/components/endpoints/links";
import { sends } from "@/components/operations/actions";
import { useOperationLink } from "@/components/operations/links";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { ErrorNote, LoadingState } from "@/components/ui/states";
import { Callout } from "@/components/ui/status";
import { PAUSE_NOUNS, targetOf, useHeld, usePauses } from "@/lib/client/api/pauses";
import { LIVE_INTERVAL_MS } from "@/lib/client/requests/live";
import { useRead } from "@/lib/client/requests/use-read";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import type { Pause, PauseScope } from "@/lib/contracts/endpoints/pauses";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";
import { PauseOrigin, useTargetName } from "./pause-text";

const BREADTH: Record<PauseScope, number> = { endpoint: 0, tenant: 1, installation: 2 };

function WhatGoesOut({ pause, onLeave }: { pause: Pause; onLeave: () => void }): ReactNode {
  const t = useMessages(pauseMessages);
  const logLink = useLogLink();
  const target = targetOf(pause);
  const { data: held, error } = useHeld(target);
  const overlapping = usePauses({ ...target, limit: LIMITS.pageSize });
  const others = overlapping.filter(({ id }) => id !== pause.id);
  // The list holds this pause itself, once it has come.
  if (!held || overlapping.length === 0) return error ? <ErrorNote error={error} /> : <LoadingState lines={3} />;
  if (others.some(({ scope }) => BREADTH[scope] >= BREADTH[pause.scope])) {
    return <Consequences lines={[[t("subject.held"), t("resume.blocked")]]} />;
  }
  const { count } = held;
  if (count === 0) return <Consequences lines={[[t("subject.held"), t("resume.held", { count })]]} />;
  return (
    <>
      <Consequences
        lines={[
          [t("subject.held"), t("resume.held", { count })],
          [t("subject.staying"), t("resume.staying")],
          [t("subject.pace"), t("resume.pace")],
        ]}
      />
      <Link
        href={logLink({ ...target, status: "held" })}
        onNavigate={onLeave}
        className={`${TEXT_LINK} tap-target content-center justify-self-start`}
      >
        {t("resume.review")}
      </Link>
    </>
  );
}

/** Resuming first finishes a running withdrawal or cancellation, so the call can be slow. */
function StillStopping({ pause, onLeave }: { pause: Pause; onLeave: () => void }): ReactNode {
  const t = useMessages(pauseMessages);
  const operationLink = useOperationLink();
  const { data } = useRead(
    "bulk-operations",
    "GET /v1/bulk-operations",
    { status: "running" },
    { refetchInterval: LIVE_INTERVAL_MS, gcTime: 0 },
  );
  const running = data?.data.find(
    ({ action, tenant_id }) => !sends(action) && (!tenant_id || !pause.tenant_id || tenant_id === pause.tenant_id),
  );
  return (
    running && (
      <Callout role="alert" tone="warning" icon={TriangleAlert}>
        {t("resume.running")}{" "}
        <Link href={operationLink(running.id)} onNavigate={onLeave} className="underline underline-offset-2">
          {t("resume.seeOperation")}
        </Link>
      </Callout>
    )
  );
}

export function ResumeDialog({ pause, onClose }: { pause: Pause; onClose: () => void }): ReactNode {
  const t = useMessages(pauseMessages);
  const resume = useAction(PAUSE_NOUNS, "DELETE /v1/pauses/{id}", { id: pause.id });
  return (
    <Dialog title={t(`resume.title.${pause.scope}`)} description={useTargetName(pause)} onClose={onClose}>
      <Form error={resume.error} onSubmit={() => resume.mutate(undefined, { onSuccess: onClose })}>
        <p className="wrap-anywhere text-muted">
          <PauseOrigin pause={pause} />
        </p>
        <WhatGoesOut pause={pause} onLeave={onClose} />
        <StillStopping pause={pause} onLeave={onClose} />
        <DialogActions busy={resume.isPending}>{t("resume.submit")}</DialogActions>
      </Form>
    </Dialog>
  );
}
