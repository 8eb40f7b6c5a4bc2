import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Form, SavedNote } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import { useChangeEndpoint, type EndpointFields } from "@/lib/client/api/endpoints";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";

interface SettingsFormProps {
  endpoint: Endpoint;
  /** Null holds the form back. */
  read: (values: Record<string, string>) => EndpointFields | null;
  onSaved?: () => void;
  /** `onEdit` is for a control that changes without an input event. */
  children: ReactNode | ((onEdit: () => void) => ReactNode);
}

/** One group of an endpoint's settings, saved by itself. */
export function SettingsForm({ endpoint, read, onSaved, children }: SettingsFormProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const change = useChangeEndpoint(endpoint.id);

  function submit(values: Record<string, string>): void {
    const changes = read(values);
    if (changes) change.mutate(changes, { onSuccess: onSaved });
  }

  function forgetSaved(): void {
    if (change.isSuccess) change.reset();
  }

  return (
    <Form error={change.error} onSubmit={submit} onChange={forgetSaved}>
      {typeof children === "function" ? children(forgetSaved) : children}
      <FormError />
      <div className="flex items-center justify-end gap-3">
        <SavedNote shown={change.isSuccess} />
        <Button type="submit" busy={change.isPending}>
          {t("save")}
        </Button>
      </div>
    </Form>
  );
}
