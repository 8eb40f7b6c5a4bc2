import { CirclePause } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Callout } from "@/components/ui/status";
import { usePauseCounts, usePauses } from "@/lib/client/api/pauses";
import { useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Pause } from "@/lib/contracts/endpoints/pauses";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";
import { PauseListDialog } from "./pause-list-dialog";
import { PauseNotice } from "./pause-notice";

const MOST_IN_FULL = 2;

const ACROSS_THE_PAGE = "rounded-none border-b px-4 md:px-6";

/** Those that every page shows in full: the widest. Customers may have hundreds, so to an operator theirs are only counted. */
export function useBannerPauses(): Pause[] {
  return usePauses({ by: useSeesAllTenants() ? "operator" : null, limit: MOST_IN_FULL });
}

export function PauseBanner(): ReactNode {
  const t = useMessages(pauseMessages);
  const [listing, setListing] = useState(false);
  const pauses = useBannerPauses();
  const { operator, customer } = usePauseCounts();
  const ofCustomers = useSeesAllTenants() ? customer : 0;
  const more = operator + customer - ofCustomers - MOST_IN_FULL;
  return (
    <section aria-label={t("title")} aria-live="polite">
      {pauses.map((pause) => (
        <PauseNotice key={pause.id} pause={pause} className={`${ACROSS_THE_PAGE} border-warning/25`} />
      ))}
      {(more > 0 || ofCustomers > 0) && (
        <Callout
          tone="neutral"
          icon={CirclePause}
          className={`${ACROSS_THE_PAGE} bg-sunken py-1.5 tap:items-center tap:py-0 tap:*:mt-0`}
        >
          <span aria-live="off">
            {more > 0 && `${t("more", { count: more })} `}
            {ofCustomers > 0 && `${t("ofCustomers", { count: ofCustomers })} `}
          </span>
          <button type="button" className="rounded-sm text-accent underline" onClick={() => setListing(true)}>
            {t("seeAll")}
          </button>
        </Callout>
      )}
      {listing && <PauseListDialog onClose={() => setListing(false)} />}
    </section>
  );
}
