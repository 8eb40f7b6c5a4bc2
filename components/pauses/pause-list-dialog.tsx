import { usePathname, useSearchParams } from "next/navigation";
import { useEffect, useState, type ReactNode } from "react";
import { Dialog } from "@/components/ui/dialog";
import { PagedList } from "@/components/ui/paged-list";
import { SUMMARY } from "@/lib/client/requests/live";
import { usePagedList } from "@/lib/client/requests/use-paged-list";
import { useMessages } from "@/lib/client/use-messages";
import { pauseMessages } from "@/lib/i18n/messages/ui/pauses";
import { PauseNotice } from "./pause-notice";

/** The banner outlasts every page, so its dialog has to notice when a link is followed. */
function useOnNavigation(onLeave: () => void): void {
  const address = `${usePathname()}?${useSearchParams()}`;
  const [first] = useState(address);
  useEffect(() => {
    if (address !== first) onLeave();
  });
}

export function PauseListDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useMessages(pauseMessages);
  const list = usePagedList("pauses", "GET /v1/pauses", {}, SUMMARY);
  useOnNavigation(onClose);
  return (
    <Dialog wide title={t("title")} onClose={onClose}>
      <PagedList list={list} empty={<p className="text-muted">{t("none")}</p>}>
        {(pauses) => (
          <ul className="divide-y rounded-md border">
            {pauses.map((pause) => (
              <li key={pause.id}>
                <PauseNotice pause={pause} counted={false} className="bg-transparent" />
              </li>
            ))}
          </ul>
        )}
      </PagedList>
    </Dialog>
  );
}
