import { accentsOf, brandTokens } from "@/lib/client/brand-colors";
import { Webhook } from "lucide-react";
import { useLayoutEffect, type ReactNode } from "react";
import { useMessages } from "@/lib/client/use-messages";
import type { Branding } from "@/lib/contracts/access/portal";
import { portalMessages } from "@/lib/i18n/messages/ui/portal";

/** The operator's logo and name. Tenants are their customers, so Chasqui's own never stand in. */
export function Brand({ name, logo }: Partial<Branding>): ReactNode {
  const t = useMessages(portalMessages);
  return (
    <span className="flex min-w-0 items-center gap-2 text-base font-semibold tracking-tight">
      {logo ? (
        <img src={logo} alt="" className="h-6 max-w-32 shrink-0 object-contain" />
      ) : (
        <span className="grid size-6 shrink-0 place-items-center rounded-md bg-accent text-on-accent">
          <Webhook />
        </span>
      )}
      <span className="truncate">{name ?? t("name")}</span>
    </span>
  );
}

const NEUTRAL = "#64615c";

function plainIcon(color: string): string {
  const tile = `<rect width="24" height="24" rx="6" fill="${accentsOf(color, "light").accent}"/>`;
  const arrow = `<path d="M6 12h12m-5-5 5 5-5 5" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round"/>`;
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">${tile}${arrow}</svg>`;
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

/** The tab's icon. It is grey until the brand is known. */
export function BrandIcon({ logo, color }: Partial<Branding>): ReactNode {
  return <link rel="icon" href={logo ?? plainIcon(color ?? NEUTRAL)} />;
}

/** On the root, because dialogs and menus are drawn outside the frame. */
export function useBrandColor(color: string | null): void {
  useLayoutEffect(() => {
    const { style } = document.documentElement;
    const tokens = Object.entries(brandTokens(color));
    for (const [name, value] of tokens) style.setProperty(name, value);
    return (): void => tokens.forEach(([name]) => style.removeProperty(name));
  }, [color]);
}
