import { useEffect, useRef, useState, type ReactNode } from "react";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, SelectField, VERBATIM } from "@/components/ui/field";
import { Form, goToComplaint } from "@/components/ui/form";
import { usePolicies, useSavePolicy } from "@/lib/client/api/policies";
import { useMessages } from "@/lib/client/use-messages";
import type { NamedPolicy } from "@/lib/contracts/policies/named-policy";
import { policyMessages } from "@/lib/i18n/messages/ui/policies";
import { draftOf, readDraft, type PolicyDraft, type ReadDraft } from "./policy-draft";
import { PolicyFields } from "./policy-fields";

export interface PolicyEdit {
  policy: NamedPolicy;
  /** Whether to make a new policy from it, rather than change it. */
  extending: boolean;
}

interface PolicyEditorProps extends PolicyEdit {
  onSaved: (name: string) => void;
  onClose: () => void;
}

export function PolicyEditor({ policy, extending, onSaved, onClose }: PolicyEditorProps): ReactNode {
  const t = useMessages(policyMessages);
  const policies = usePolicies().data ?? [];
  const save = useSavePolicy(extending ? undefined : policy.name);
  const form = useRef<HTMLFormElement>(null);
  const [base, setBase] = useState(policy);
  // Kept apart from the base, so that choosing another base loses nothing that was typed.
  const [edits, setEdits] = useState<Partial<PolicyDraft>>({});
  const [faults, setFaults] = useState<ReadDraft["faults"]>({});
  const draft = { ...draftOf(base), ...edits };
  const read = readDraft(draft);
  const taken = save.error?.problem?.code === "policy_exists" ? save.error.message : undefined;

  useEffect(() => goToComplaint(form.current), [faults, save.error]);

  function errorOf(name: keyof PolicyDraft): string | undefined {
    const fault = name in faults && read.faults[name as keyof typeof faults];
    if (fault) return t(`fault.${fault}`);
    // These two also begin the names of other fields.
    if (name !== "retry" && name !== "signature") return save.error?.messageFor(name);
    return save.error?.problem?.errors?.find(({ field }) => field === name)?.message;
  }

  function submit({ name = "" }: Record<string, string>): void {
    save.reset();
    setFaults(read.faults);
    if (Object.keys(read.faults).length > 0) return;
    const body = extending ? { name: name.trim(), extends: base.name, ...read.fields } : read.fields;
    save.mutate(body, { onSuccess: (saved) => onSaved(saved.name) });
  }

  return (
    <Dialog
      wide
      title={extending ? t("add") : t("editTitle", { name: policy.name })}
      description={t(extending ? "addEffect" : "editEffect")}
      onClose={onClose}
    >
      <Form error={save.error} ref={form} onSubmit={submit}>
        {extending && (
          <div className="grid grid-cols-1 gap-4 sm:grid-cols-2">
            <Field name="name" label={t("name")} hint={t("nameHint")} {...VERBATIM} error={taken} />
            <SelectField
              label={t("base")}
              name="extends"
              value={base.name}
              onChange={(event) => setBase(policies.find(({ name }) => name === event.target.value) ?? base)}
            >
              {policies.map(({ name }) => (
                <option key={name}>{name}</option>
              ))}
            </SelectField>
          </div>
        )}
        <PolicyFields
          base={base}
          draft={draft}
          onChange={(changes) => setEdits({ ...edits, ...changes })}
          errorOf={errorOf}
        />
        <DialogActions busy={save.isPending}>{t(extending ? "create" : "save")}</DialogActions>
      </Form>
    </Dialog>
  );
}
