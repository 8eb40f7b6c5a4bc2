import type { ReactNode } from "react";
import { usePauses, type PauseTarget } from "@/lib/client/api/pauses";
import { useBannerPauses } from "./pause-banner";
import { PauseNotice } from "./pause-notice";

const MOST_SHOWN = 5;

/** For a tenant's or an endpoint's page: the pauses that hold its deliveries, but for those that the banner shows. */
export function CoveringPauses({ target }: { target: PauseTarget }): ReactNode {
  const inBanner = useBannerPauses().map(({ id }) => id);
  return usePauses({ ...target, limit: MOST_SHOWN })
    .filter(({ id }) => !inBanner.includes(id))
    .map((pause) => <PauseNotice key={pause.id} pause={pause} />);
}
