import {
  Building2,
  ChartColumn,
  Inbox,
  ListChecks,
  Send,
  Settings,
  SlidersHorizontal,
  Tags,
  Webhook,
} from "lucide-react";
import type { LucideIcon } from "lucide-react";
import { usePathname } from "next/navigation";
import { useBasePath } from "@/lib/client/requests/api-provider";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

const SCREENS = [
  { name: "overview", path: "", icon: ChartColumn, inPortal: true },
  { name: "deliveries", path: "/deliveries", icon: Send, inPortal: true },
  { name: "events", path: "/events", icon: Inbox, inPortal: true },
  { name: "operations", path: "/operations", icon: ListChecks, inPortal: true },
  { name: "endpoints", path: "/endpoints", icon: Webhook, inPortal: true },
  { name: "tenants", path: "/tenants", icon: Building2, inPortal: false },
  { name: "eventTypes", path: "/event-types", icon: Tags, inPortal: true },
  { name: "policies", path: "/policies", icon: SlidersHorizontal, inPortal: false },
  { name: "settings", path: "/settings", icon: Settings, inPortal: false },
] as const;

export interface Screen {
  label: string;
  href: string;
  icon: LucideIcon;
  isCurrent: boolean;
  inPortal: boolean;
}

export function useScreens(): Screen[] {
  const t = useMessages(shellMessages);
  const basePath = useBasePath();
  const [, section] = usePathname().slice(basePath.length).split("/");
  return SCREENS.map(({ name, path, icon, inPortal }) => ({
    label: t(`screens.${name}`),
    href: basePath + path || "/",
    icon,
    isCurrent: path === (section ? `/${section}` : ""),
    inPortal,
  }));
}
