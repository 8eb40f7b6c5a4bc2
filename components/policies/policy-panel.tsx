import Link from "next/link";
import { CopyPlus, Pencil } from "lucide-react";
import type { ReactNode } from "react";
import { TEXT_LINK } from "@/components/endpoints/links";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { IN_PANEL, Removal } from "@/components/ui/removal";
import { Section } from "@/components/ui/page";
import { Sheet } from "@/components/ui/sheet";
import { useCan } from "@/lib/client/caller";
import { useAction } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import type { NamedPolicy } from "@/lib/contracts/policies/named-policy";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { policyMessages } from "@/lib/i18n/messages/ui/policies";
import type { PolicyEdit } from "./policy-editor";
import { useTraits } from "./policy-traits";
import { RetrySchedule } from "./retry-schedule";
import { TraitValue } from "./trait-value";

interface PolicyPanelProps {
  policy: NamedPolicy;
  onEdit: (edit: PolicyEdit) => void;
  onClose: () => void;
}

export function PolicyPanel({ policy, onEdit, onClose }: PolicyPanelProps): ReactNode {
  const t = useMessages(policyMessages);
  const endpointText = useMessages(endpointMessages);
  const groups = useTraits()(policy);
  const mayEdit = useCan("manage_installation");
  const remove = useAction(["policies"], "DELETE /v1/delivery-policies/{name}", { name: policy.name });
  return (
    <Sheet title={<code>{policy.name}</code>} onClose={onClose}>
      <div tabIndex={0} role="group" aria-label={policy.name} className="-outline-offset-2">
        <div className="grid grid-cols-1 gap-3 p-4 sm:px-5">
          <p className="wrap-anywhere text-muted">
            {policy.built_in ? t("readOnly") : t("madeFrom", { name: policy.extends ?? "" })}
          </p>
          <RetrySchedule policy={policy} />
          <Link
            href={`/endpoints?${new URLSearchParams({ policy: policy.name })}`}
            className={cn(TEXT_LINK, "justify-self-start")}
          >
            {endpointText("ofPolicy")}
          </Link>
          {mayEdit && (
            <div className="flex flex-wrap gap-1.5">
              {!policy.built_in && (
                <Button icon={Pencil} size="sm" onClick={() => onEdit({ policy, extending: false })}>
                  {t("edit")}
                </Button>
              )}
              <Button icon={CopyPlus} size="sm" onClick={() => onEdit({ policy, extending: true })}>
                {t("extend")}
              </Button>
              {!policy.built_in && (
                <Removal
                  title={t("deleteTitle", { name: policy.name })}
                  consequence={t("deleteEffect")}
                  verb={t("delete")}
                  action={remove}
                  onRemoved={onClose}
                  button={IN_PANEL}
                />
              )}
            </div>
          )}
        </div>
        {groups.map(({ title, traits }) => (
          <Section key={title} title={title}>
            <dl className="grid gap-2">
              {traits.map((trait) => (
                <div key={trait.label} className="grid grid-cols-[2fr_3fr] gap-4">
                  <dt className="text-muted">{trait.label}</dt>
                  <dd>
                    <TraitValue trait={trait} />
                  </dd>
                </div>
              ))}
            </dl>
          </Section>
        ))}
      </div>
    </Sheet>
  );
}
