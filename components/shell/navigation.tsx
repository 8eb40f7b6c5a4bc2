import { Send } from "lucide-react";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { useBasePath } from "@/lib/client/api-provider";
import { useMessages } from "@/lib/client/use-messages";
import { shellMessages } from "@/lib/i18n/messages/ui/shell";

const SCREENS = [{ name: "deliveries", path: "/deliveries", icon: Send }] as const;

export function Navigation({ onNavigate }: { onNavigate?: () => void }): ReactNode {
  const t = useMessages(shellMessages);
  const basePath = useBasePath();
  const pathname = usePathname();
  return (
    <nav aria-label={t("navigation")} className="flex flex-1 flex-col gap-0.5 p-2">
      {SCREENS.map(({ name, path, icon: Icon }) => (
        <Link
          key={name}
          href={basePath + path}
          aria-current={`${pathname}/`.startsWith(`${basePath}${path}/`) ? "page" : undefined}
          onClick={onNavigate}
          className="group flex h-8 items-center gap-2.5 rounded-md px-3 font-medium text-muted hover:text-ink aria-[current]:bg-raised aria-[current]:text-ink aria-[current]:shadow-xs aria-[current]:ring aria-[current]:ring-line"
        >
          <Icon className="group-aria-[current]:text-accent" />
          {t(`screens.${name}`)}
        </Link>
      ))}
    </nav>
  );
}
