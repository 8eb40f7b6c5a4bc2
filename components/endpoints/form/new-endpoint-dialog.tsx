import { ChevronRight } from "lucide-react";
import { useRouter } from "next/navigation";
import { useEffect, useRef, useState, type ReactNode } from "react";
import { useEndpointLink } from "@/components/endpoints/links";
import { EventTypePicker } from "@/components/event-types/event-type-picker";
import { TenantField } from "@/components/tenants/tenant-field";
import { Choice } from "@/components/ui/choices";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Form, goToComplaint } from "@/components/ui/form";
import { OPERATOR_TENANT } from "@/lib/client/alerts";
import { useCreateEndpoint } from "@/lib/client/api/endpoints";
import { useCaller, useCan } from "@/lib/client/caller";
import { typedLines } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import { alertMessages } from "@/lib/i18n/messages/ui/alerts";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";
import {
  BroughtSecretField,
  ChannelsField,
  DescriptionField,
  LimitFields,
  PolicyField,
  readLimits,
  UrlField,
} from "./fields";
import { HeaderEditor, useHeaderDraft } from "./header-editor";

export function NewEndpointDialog({ tenantId, onClose }: { tenantId: string | null; onClose: () => void }): ReactNode {
  const t = useMessages(endpointFormMessages);
  const alertText = useMessages(alertMessages);
  const router = useRouter();
  const linkTo = useEndpointLink();
  const ownTenant = useCaller().tenant_id;
  const canRoute = useCan("route_endpoints");
  const isForAlerts = tenantId === OPERATOR_TENANT;
  const [tenant, setTenant] = useState(ownTenant ?? tenantId ?? "");
  const [eventTypes, setEventTypes] = useState<string[]>([]);
  const headerDraft = useHeaderDraft();
  const form = useRef<HTMLFormElement>(null);
  const create = useCreateEndpoint();
  const { error } = create;

  useEffect(() => goToComplaint(form.current), [error]);

  function submit(values: Record<string, string>): void {
    if (headerDraft.repeated.length > 0) return goToComplaint(form.current);
    const fields = {
      tenant_id: tenant.trim() || undefined,
      url: values.url,
      description: values.description,
      event_types: eventTypes,
      policy: values.policy,
      channels: typedLines(values.channels),
      headers: headerDraft.headers,
      secret: values.secret || null,
      active: !values.inactive,
      ...readLimits(values),
    } satisfies typeof create.variables;
    create.mutate(fields, {
      onSuccess: ({ id }) => router.replace(linkTo(id, "overview", { created: "true" })),
    });
  }

  return (
    <Dialog
      wide
      title={isForAlerts ? alertText("newTitle") : t("new.title")}
      description={t("new.description")}
      onClose={onClose}
    >
      <Form error={error} ref={form} onSubmit={submit} className="**:scroll-mb-24">
        {ownTenant === null && !isForAlerts && <TenantField label={t("tenant")} value={tenant} onChange={setTenant} />}
        <UrlField />
        <DescriptionField />
        <EventTypePicker label={t("eventTypes")} value={eventTypes} onChange={setEventTypes} tenantId={tenant} />
        {canRoute && <PolicyField />}
        <details className="group/more border-t pt-3">
          <summary className="flex cursor-pointer list-none items-center gap-1.5 rounded-sm py-0.5 font-medium">
            <ChevronRight className="text-muted transition-transform group-open/more:rotate-90" />
            {t("new.more")}
          </summary>
          <div className="mt-3 grid grid-cols-1 gap-4">
            {canRoute && !isForAlerts && <ChannelsField />}
            <fieldset className="min-w-0">
              <legend className="font-medium">{t("headers.title")}</legend>
              <p className="mb-2 text-xs text-muted">{t("headers.description")}</p>
              <HeaderEditor draft={headerDraft} />
            </fieldset>
            <LimitFields />
            <BroughtSecretField />
            <Choice type="checkbox" name="inactive" label={t("new.inactive")} hint={t("new.inactiveHint")} />
          </div>
        </details>
        <div className="sticky -bottom-3 -mx-5 -mb-5 grid gap-2 rounded-b-lg border-t bg-surface px-5 pt-2 pb-3 sm:-bottom-[8vh]">
          <DialogActions busy={create.isPending || create.isSuccess}>{t("new.submit")}</DialogActions>
        </div>
      </Form>
    </Dialog>
  );
}
