import { Unlink } from "lucide-react";
import { useEffect, type ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";

export function UnusableLink({ why }: { why: "expired" | "missing" }): ReactNode {
  const t = useMessages(portalMessages);
  const isFramed = window.parent !== window;

  // The page around the frame can answer with a new link. The message holds nothing private.
  useEffect(() => {
    if (isFramed) window.parent.postMessage({ type: "chasqui.portal.link_needed" }, "*");
  }, [isFramed]);

  return (
    <main className="mx-auto flex max-w-md flex-col items-center px-4 pt-[16vh] pb-8 text-center text-pretty">
      <title>{t(`${why}.title`)}</title>
      <span className="mb-3 rounded-lg border bg-sunken p-2.5 text-muted">
        <Unlink className="size-5" strokeWidth={1.5} />
      </span>
      <h1 className="text-lg font-semibold">{t(`${why}.title`)}</h1>
      <p className="mt-1 text-muted">{t(`${why}.description`)}</p>
      <p className="mt-3 font-medium">{t(isFramed ? "reloadPage" : "openAgain")}</p>
    </main>
  );
}
