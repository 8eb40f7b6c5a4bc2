import { Users } from "lucide-react";
import type { ReactNode } from "react";
import type { Edit } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { Button } from "./button";
import { Callout } from "./status";

interface EditConflictProps<Draft> {
  edit: Edit<Draft>;
  /** A field's label, and its value in words. */
  describe: (name: keyof Draft, theirs: Draft) => [label: string, value: string];
}

/** A form can be sent from a field far above this. */
function bringIntoView(notice: HTMLElement | null): void {
  notice?.scrollIntoView({ block: "center" });
}

/** Why a save was held back: what someone else has stored in the same fields. */
export function EditConflict<Draft extends object>({ edit, describe }: EditConflictProps<Draft>): ReactNode {
  const t = useMessages(commonMessages);
  const names = Object.keys(edit.theirs) as (keyof Draft)[];
  if (names.length === 0) return null;
  return (
    <Callout ref={bringIntoView} role="alert" tone="warning" icon={Users}>
      <p className="font-medium">{t("conflict.title")}</p>
      <dl className="my-1.5 grid gap-1">
        {names.map((name) => {
          const [label, value] = describe(name, { ...edit.draft, ...edit.theirs });
          return (
            <div key={String(name)}>
              <dt className="text-xs">{label}</dt>
              <dd className="line-clamp-6 font-mono text-xs font-medium whitespace-pre-wrap">
                {value || t("conflict.empty")}
              </dd>
            </div>
          );
        })}
      </dl>
      <p className="mb-1.5">{t("conflict.next")}</p>
      <Button size="sm" onClick={edit.takeTheirs}>
        {t("conflict.takeTheirs")}
      </Button>
    </Callout>
  );
}
