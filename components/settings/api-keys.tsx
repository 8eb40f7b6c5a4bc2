import { Ban, Plus } from "lucide-react";
import { useState, type ReactNode } from "react";
import { TenantField } from "@/components/tenants/tenant-field";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Choice, ChoiceGroup } from "@/components/ui/choices";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Form } from "@/components/ui/field";
import { PagedList } from "@/components/ui/paged-list";
import { ShownOnce } from "@/components/ui/shown-once";
import { ErrorNote } from "@/components/ui/states";
import { StatusBadge } from "@/components/ui/status";
import { Time } from "@/components/ui/time";
import { useApiKeys, useCreateApiKey, useRevokeApiKey } from "@/lib/client/api/api-keys";
import { useMessages } from "@/lib/client/use-messages";
import type { ApiKey } from "@/lib/contracts/api-keys";
import { settingsMessages } from "@/lib/i18n/messages/ui/settings";
import { Removal } from "./removal";
import { Entry, NoEntries, SettingsColumn } from "./settings-column";

const SCOPES: ApiKey["scope"][] = ["publish", "read", "admin"];

function NewKeyDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useMessages(settingsMessages);
  const create = useCreateApiKey();
  const [scope, setScope] = useState<ApiKey["scope"]>("publish");
  const [tenantId, setTenantId] = useState("");
  return (
    <Dialog title={t("keys.create")} onClose={onClose}>
      {create.data ? (
        <ShownOnce value={create.data.key} note={t("keys.once")} copyLabel={t("keys.copy")} onDone={onClose} />
      ) : (
        <Form onSubmit={({ name = "" }) => create.mutate({ name, scope, tenant_id: tenantId.trim() || undefined })}>
          <Field
            label={t("keys.name")}
            name="name"
            autoComplete="off"
            hint={t("keys.nameHint")}
            error={create.error?.messageFor("name")}
          />
          <TenantField
            label={t("keys.tenant")}
            value={tenantId}
            onChange={setTenantId}
            hint={t("keys.tenantHint")}
            error={create.error?.messageFor("tenant_id")}
          />
          <ChoiceGroup label={t("keys.scope")}>
            {SCOPES.map((option) => (
              <Choice
                key={option}
                type="radio"
                name="scope"
                checked={option === scope}
                onChange={() => setScope(option)}
                label={t(`keys.scopes.${option}`)}
                hint={t(`keys.scopeHints.${option}`)}
              />
            ))}
          </ChoiceGroup>
          <ErrorNote error={create.error} fields={["name", "tenant_id"]} />
          <DialogActions busy={create.isPending}>{t("keys.create")}</DialogActions>
        </Form>
      )}
    </Dialog>
  );
}

function KeyEntry({ id, name, hint, scope, tenant_id, created_at, revoked_at }: ApiKey): ReactNode {
  const t = useMessages(settingsMessages);
  const revoke = useRevokeApiKey(id);
  return (
    <Entry
      title={
        <>
          {name} <code className="text-xs font-normal text-muted">…{hint}</code>
        </>
      }
      details={
        <>
          {t(`keys.scopes.${scope}`)} · {tenant_id === null ? t("keys.allTenants") : t("keys.oneTenant", { tenant_id })}{" "}
          · {t("keys.created")} <Time value={created_at} />
        </>
      }
    >
      {revoked_at ? (
        <StatusBadge tone="neutral" icon={Ban}>
          {t("keys.revoked")} <Time value={revoked_at} />
        </StatusBadge>
      ) : (
        <Removal
          verb={t("keys.revoke")}
          title={t("keys.revokeTitle", { name })}
          consequence={t("keys.revokeConsequence")}
          action={revoke}
        />
      )}
    </Entry>
  );
}

export function ApiKeys(): ReactNode {
  const t = useMessages(settingsMessages);
  const keys = useApiKeys();
  const [creating, setCreating] = useState(false);
  const create = (
    <Button variant="primary" onClick={() => setCreating(true)}>
      <Plus />
      {t("keys.create")}
    </Button>
  );
  return (
    <SettingsColumn>
      <Card flush title={t("tabs.keys")} description={t("keys.description")} actions={create}>
        <PagedList list={keys} empty={<NoEntries>{t("keys.none")}</NoEntries>}>
          {(rows) => (
            <ul>
              {rows.map((row) => (
                <KeyEntry key={row.id} {...row} />
              ))}
            </ul>
          )}
        </PagedList>
      </Card>
      {creating && <NewKeyDialog onClose={() => setCreating(false)} />}
    </SettingsColumn>
  );
}
