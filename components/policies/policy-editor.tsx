import { useEffect, useRef, useState, type ReactNode } from "react";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { EditConflict } from "@/components/ui/edit-conflict";
import { Field, SelectField, VERBATIM } from "@/components/ui/field";
import { Form, goToComplaint } from "@/components/ui/form";
import { usePolicies } from "@/lib/client/api/policies";
import { useAction } from "@/lib/client/requests/use-action";
import { readVersioned, useEdit, type Edit } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import type { NamedPolicy } from "@/lib/contracts/policies/named-policy";
import { policyMessages } from "@/lib/i18n/messages/ui/policies";
import { policyFieldMessages } from "@/lib/i18n/messages/ui/policy-fields";
import { CHOICES, draftOf, readDraft, type ChoiceName, type PolicyDraft, type ReadDraft } from "./policy-draft";
import { PolicyFields } from "./policy-fields";
import { fieldLabel, optionLabel } from "./policy-traits";

export interface PolicyEdit {
  policy: NamedPolicy;
  /** Whether to make a new policy from it, rather than change it. */
  extending: boolean;
}

interface PolicyEditorProps extends PolicyEdit {
  onSaved: (name: string) => void;
  onClose: () => void;
}

function usePolicyEdit(policy: NamedPolicy): Edit<PolicyDraft> {
  const { name } = policy;
  return useEdit(policy, {
    nouns: ["policies"],
    draftOf,
    fieldsOf: (draft) => readDraft(draft).fields,
    read: (api) => readVersioned(api, "GET /v1/delivery-policies/{name}", { name }),
    write: (api, changes, ifMatch) => api.send("PATCH /v1/delivery-policies/{name}", { name }, changes, { ifMatch }),
  });
}

export function PolicyEditor({ policy, extending, onSaved, onClose }: PolicyEditorProps): ReactNode {
  const t = useMessages(policyMessages);
  const fieldText = useMessages(policyFieldMessages);
  const policies = usePolicies().data ?? [];
  const form = useRef<HTMLFormElement>(null);
  const [base, setBase] = useState(policy);
  // Edits are kept apart from the base, so choosing another base loses nothing that was typed.
  const edit = usePolicyEdit(base);
  const create = useAction(["policies"], "POST /v1/delivery-policies", {});
  const [faults, setFaults] = useState<ReadDraft["faults"]>({});
  const { draft } = edit;
  const read = readDraft(draft);
  const error = create.error ?? edit.error;
  const taken = error?.problem?.code === "policy_exists" ? error.message : undefined;

  useEffect(() => goToComplaint(form.current), [faults]);

  /** A part of a schedule or a signature counts only under its kind, so someone else's change of kind conflicts with it. */
  function change(changes: Partial<PolicyDraft>): void {
    const kind = (["retry", "signature"] as const).find((group) => Object.keys(changes)[0]?.startsWith(`${group}.`));
    edit.set({ ...(kind && { [kind]: draft[kind] }), ...changes });
  }

  function describe(name: keyof PolicyDraft, theirs: PolicyDraft): [string, string] {
    const value = name in CHOICES ? optionLabel(fieldText, name as ChoiceName, theirs[name]) : theirs[name];
    return [fieldLabel(fieldText, name), value];
  }

  function errorOf(name: keyof PolicyDraft): string | undefined {
    const fault = name in faults && read.faults[name as keyof typeof faults];
    if (fault) return t(`fault.${fault}`);
    // These two also begin the names of other fields.
    if (name !== "retry" && name !== "signature") return error?.messageFor(name);
    return error?.problem?.errors?.find(({ field }) => field === name)?.message;
  }

  function submit({ name = "" }: Record<string, string>): void {
    setFaults(read.faults);
    if (Object.keys(read.faults).length > 0) return;
    if (!extending) return edit.save(() => onSaved(policy.name));
    create.mutate(
      { name: name.trim(), extends: base.name, ...read.fields },
      { onSuccess: (saved) => onSaved(saved.name) },
    );
  }

  return (
    <Dialog
      wide
      title={extending ? t("add") : t("editTitle", { name: policy.name })}
      description={t(extending ? "addEffect" : "editEffect")}
      onClose={onClose}
    >
      <Form error={error} ref={form} onSubmit={submit}>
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
        <PolicyFields base={base} draft={draft} onChange={change} errorOf={errorOf} />
        <EditConflict edit={edit} describe={describe} />
        <DialogActions busy={create.isPending || edit.isSaving}>{t(extending ? "create" : "save")}</DialogActions>
      </Form>
    </Dialog>
  );
}
