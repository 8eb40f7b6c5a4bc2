"use client";

import { skipToken, useQuery } from "@tanstack/react-query";
import { useState, type ReactNode } from "react";
import { AuthCard, AuthFrame } from "@/components/auth/auth-layout";
import { Brand, BrandIcon, useBrandColor } from "@/components/portal/brand";
import { Button } from "@/components/ui/button";
import { SiteNameContext } from "@/components/ui/page";
import { ErrorNote, LoadingOrError } from "@/components/ui/states";
import { useFragment } from "@/lib/client/browser/browser-state";
import type { Preferences } from "@/lib/client/browser/preference-cookies";
import { PreferencesScope, usePreferences } from "@/lib/client/browser/preferences";
import { ApiProvider, useApi } from "@/lib/client/requests/api-provider";
import { isRefusal, useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { ContactLink } from "@/lib/contracts/access/contacts";
import { contactLinkMessages } from "@/lib/i18n/messages/ui/contact-links";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";

type Purpose = ContactLink["purpose"];

/** The portal's look, or its plain one while the brand is not known. It speaks the contact's language until another is chosen. */
function Frame({ link, children }: { link?: ContactLink; children: ReactNode }): ReactNode {
  const browser = usePreferences();
  const [chosen, setChosen] = useState<Partial<Preferences>>({});
  const { locale = link?.locale ?? browser.locale, theme = browser.theme } = chosen;
  const branding = link?.branding;
  useBrandColor(branding?.color ?? null);
  return (
    <PreferencesScope locale={locale} theme={theme} choose={(name, value) => setChosen({ ...chosen, [name]: value })}>
      <SiteNameContext value={branding?.name ?? portalMessages[locale].name}>
        <BrandIcon {...branding} />
        <AuthFrame logo={<Brand {...branding} />}>{children}</AuthFrame>
      </SiteNameContext>
    </PreferencesScope>
  );
}

function UnknownLink({ purpose }: { purpose: Purpose }): ReactNode {
  const t = useMessages(contactLinkMessages);
  return <AuthCard title={t("unknown.title")} description={t(`unknown.${purpose}`)} />;
}

/** Only the button acts, because mail scanners open links. */
function LinkCard({ token, link }: { token: string; link: ContactLink }): ReactNode {
  const t = useMessages(contactLinkMessages);
  const { purpose, email, tenant_name: tenant } = link;
  const follow = useAction([], `POST /v1/contact-links/${purpose}`, {});
  if (link.state === "expired" || isRefusal(follow.error, "link_expired"))
    return <AuthCard title={t("expired.title")} description={t("expired.description", { tenant })} />;
  const isDone = link.state === "done" || follow.isSuccess;
  const step = isDone ? "done" : "open";
  return (
    <div aria-live="polite" className="wrap-anywhere">
      <AuthCard
        title={t(`${purpose}.${step}.title`)}
        description={t(`${purpose}.${step}.description`, { email, tenant })}
      >
        <ErrorNote error={follow.error} />
        {!isDone && (
          <Button variant="primary" size="lg" busy={follow.isPending} onClick={() => follow.mutate({ token })}>
            {t(`${purpose}.action`)}
          </Button>
        )}
      </AuthCard>
    </div>
  );
}

function Inspected({ purpose }: { purpose: Purpose }): ReactNode {
  const api = useApi();
  const token = useFragment();
  const {
    data: link,
    error,
    refetch,
  } = useQuery({
    queryKey: ["contact-link", token],
    queryFn: token ? (): Promise<ContactLink> => api.send("POST /v1/contact-links/inspect", {}, { token }) : skipToken,
    staleTime: "static",
  });

  function content(): ReactNode {
    if (token && link) return <LinkCard key={token} token={token} link={link} />;
    if (token === "" || isRefusal(error, "link_expired") || isRefusal(error, "invalid_request"))
      return <UnknownLink purpose={purpose} />;
    return <LoadingOrError error={error} onRetry={refetch} />;
  }

  return <Frame link={link}>{content()}</Frame>;
}

/** Where the links in a contact's mail lead. It needs no session. */
export function ContactLinkScreen({ purpose }: { purpose: Purpose }): ReactNode {
  return (
    <ApiProvider>
      <Inspected purpose={purpose} />
    </ApiProvider>
  );
}
