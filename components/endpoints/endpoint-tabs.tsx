import type { ReactNode } from "react";
import { TabLinks } from "@/components/ui/tab-links";
import { useMessages } from "@/lib/client/use-messages";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { TABS, useEndpointLink, type EndpointTab } from "./links";

export function EndpointTabs({ id, current }: { id: string; current: EndpointTab }): ReactNode {
  const t = useMessages(endpointMessages);
  const linkTo = useEndpointLink();
  const links = TABS.map((tab) => ({ label: t(`tab.${tab}`), href: linkTo(id, tab), isCurrent: tab === current }));
  return <TabLinks label={t("sections")} links={links} className="border-b" />;
}
