"use client";

import { Download } from "lucide-react";
import dynamic from "next/dynamic";
import Link from "next/link";
import type { ReactNode } from "react";
import { Logo } from "@/components/shell/logo";
import { PreferencesMenu } from "@/components/shell/preferences-menu";
import { Button } from "@/components/ui/button";
import { DocumentTitle } from "@/components/ui/page";
import { LoadingState } from "@/components/ui/states";
import { useMessages } from "@/lib/client/use-messages";
import { referenceMessages } from "@/lib/i18n/messages/ui/reference";

const DOCUMENT_PATH = "/v1/openapi.json";

const Viewer = dynamic(async () => (await import("./viewer")).Viewer, {
  ssr: false,
  loading: () => <LoadingState className="p-6" />,
});

/** Outside the dashboard's frame and open to all, like its document: a developer may have a key and no account. */
export function ReferenceScreen(): ReactNode {
  const t = useMessages(referenceMessages);
  return (
    <div className="flex h-dvh flex-col">
      <DocumentTitle>{t("title")}</DocumentTitle>
      <header className="flex h-12 shrink-0 items-center gap-3 border-b bg-canvas px-4">
        <Link href="/" prefetch={false}>
          <Logo />
        </Link>
        <h1 className="mr-auto truncate border-l pl-3 font-medium text-muted">{t("heading")}</h1>
        <Button asChild size="sm">
          <a href={DOCUMENT_PATH} download="openapi.json" aria-label={t("download")}>
            <Download />
            <span className="max-sm:hidden">OpenAPI</span>
          </a>
        </Button>
        <PreferencesMenu />
      </header>
      <Viewer documentPath={DOCUMENT_PATH} />
    </div>
  );
}
