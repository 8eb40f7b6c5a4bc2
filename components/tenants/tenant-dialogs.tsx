import { useState, type ReactNode } from "react";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { EditConflict } from "@/components/ui/edit-conflict";
import { bound, Field, VERBATIM } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { useAction } from "@/lib/client/requests/use-action";
import { readVersioned, useEdit } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import type { Tenant } from "@/lib/contracts/access/tenants";
import { tenantMessages } from "@/lib/i18n/messages/ui/tenants";
import { useTenantName } from "./use-tenant-name";

export interface TenantDialogProps {
  tenant: Tenant;
  onClose: () => void;
}

export function RenameDialog({ tenant, onClose }: TenantDialogProps): ReactNode {
  const t = useMessages(tenantMessages);
  const { id } = tenant;
  const edit = useEdit(tenant, {
    nouns: ["tenants", "endpoints"],
    draftOf: ({ name }) => ({ name }),
    fieldsOf: (draft) => draft,
    read: (api) => readVersioned(api, "GET /v1/tenants/{id}", { id }),
    write: (api, changes, ifMatch) => api.send("PUT /v1/tenants/{id}", { id }, changes, { ifMatch }),
  });
  return (
    <Dialog title={t("rename.title")} description={t("rename.description")} onClose={onClose}>
      <Form error={edit.error} onSubmit={() => edit.save(onClose)}>
        <Field {...bound(edit, "name")} label={t("name")} />
        <EditConflict edit={edit} describe={(_, theirs) => [t("name"), theirs.name]} />
        <DialogActions busy={edit.isSaving}>{t("rename.action")}</DialogActions>
      </Form>
    </Dialog>
  );
}

export function EraseDialog(props: TenantDialogProps & { onErased: () => void }): ReactNode {
  const { tenant, onClose, onErased } = props;
  const t = useMessages(tenantMessages);
  const erase = useAction([["tenants", "list"]], "DELETE /v1/tenants/{id}", { id: tenant.id });
  const name = useTenantName()(tenant.id, tenant.name);
  const [mistyped, setMistyped] = useState(false);

  function submit({ id = "" }: Record<string, string>): void {
    const matches = id.trim() === tenant.id;
    setMistyped(!matches);
    if (matches) erase.mutate(undefined, { onSuccess: onErased });
  }

  return (
    <Dialog title={t("erase.title", { name })} description={t("erase.consequence")} onClose={onClose}>
      <Form error={erase.error} onSubmit={submit} className="wrap-anywhere">
        <Field
          label={t("erase.confirm", { id: tenant.id })}
          name="id"
          {...VERBATIM}
          error={mistyped ? t("erase.mistyped") : undefined}
        />
        <DialogActions variant="danger" busy={erase.isPending}>
          {t("erase.action")}
        </DialogActions>
      </Form>
    </Dialog>
  );
}
