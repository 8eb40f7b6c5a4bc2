import "rapidoc";
import type {} from "rapidoc/react";
import type { ReactNode } from "react";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useMessages } from "@/lib/client/use-messages";
import { referenceMessages } from "@/lib/i18n/messages/ui/reference";
import { keepJsonExact } from "./exact-json";
import "./viewer.css";

export function Viewer({ documentPath }: { documentPath: string }): ReactNode {
  const t = useMessages(referenceMessages);
  const { locale, theme } = usePreferences();
  return (
    <rapi-doc
      ref={keepJsonExact}
      lang="en"
      spec-url={documentPath}
      color-scheme={theme}
      render-style="focused"
      show-header="false"
      sort-endpoints-by="none"
      show-method-in-nav-bar="as-colored-text"
      nav-item-spacing="compact"
      allow-advanced-search="false"
      schema-style="table"
      schema-description-expanded="true"
      allow-schema-description-expand-toggle="false"
      // The document names the public address, which this page may not have been reached by and could not call.
      server-url={location.origin}
      default-api-server={location.origin}
      allow-server-selection="false"
      // Without the operator's cookie, a request has only the power of the key that was set.
      fetch-credentials="omit"
    >
      <a
        slot="overview"
        href="#auth"
        lang={locale}
        className="mb-3 inline-block text-sm font-medium text-accent underline"
      >
        {t("setKey")}
      </a>
      <p slot="auth" lang={locale} className="mt-4 max-w-prose text-sm text-muted">
        {t("tryNote")}
      </p>
    </rapi-doc>
  );
}
