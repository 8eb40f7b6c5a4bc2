import Link from "next/link";
import type { ReactNode } from "react";
import { CopyButton } from "@/components/ui/copy-button";
import { Fact } from "@/components/ui/page";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryPanelMessages } from "@/lib/i18n/messages/ui/delivery-panel";

export function CopyableFact({ name, value, href }: { name: string; value: string; href?: string }): ReactNode {
  const t = useMessages(deliveryPanelMessages);
  const code = <code className="text-xs">{value}</code>;
  return (
    <Fact name={name}>
      {href ? (
        <Link href={href} prefetch={false} className="rounded-sm text-accent hover:underline">
          {code}
        </Link>
      ) : (
        code
      )}
      <CopyButton text={value} label={t("copyFact", { name })} className="ml-auto" />
    </Fact>
  );
}
