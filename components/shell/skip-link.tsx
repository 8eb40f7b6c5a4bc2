import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

export function SkipLink(): ReactNode {
  const t = useMessages(shellMessages);
  return (
    <Button asChild className="fixed top-2 left-2 z-50 not-focus:sr-only">
      <a href="#content">{t("skipToContent")}</a>
    </Button>
  );
}
