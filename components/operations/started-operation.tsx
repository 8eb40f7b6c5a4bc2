import Link from "next/link";
import type { ReactNode } from "react";
import { TEXT_LINK } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { operationMessages } from "@/lib/i18n/messages/ui/operations";
import { useOperationLink } from "./links";
import { OperationProgress } from "./operation-progress";

/** What takes the place of a dialog's form once it has started an operation. */
export function StartedOperation({
  id,
  waits,
  onClose,
}: {
  id: string;
  waits?: boolean;
  onClose: () => void;
}): ReactNode {
  const t = useMessages(operationMessages);
  const common = useMessages(commonMessages);
  const linkTo = useOperationLink();
  return (
    <>
      <OperationProgress id={id} waits={waits} onLeave={onClose} />
      <div className="flex items-center justify-between gap-4">
        <p className="text-xs text-muted">
          {t("carriesOn")}{" "}
          <Link href={linkTo(id)} prefetch={false} className={TEXT_LINK}>
            {t("follow")}
          </Link>
        </p>
        <Button autoFocus onClick={onClose}>
          {common("done")}
        </Button>
      </div>
    </>
  );
}
