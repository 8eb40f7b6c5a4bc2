import type { ReactNode } from "react";
import type { EndpointDraft } from "@/components/endpoints/form/endpoint-draft";
import { Button } from "@/components/ui/button";
import { Form, SavedNote } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import type { Drafting } from "@/lib/client/requests/use-edit";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";
import { EndpointConflict, useEndpointEdit } from "./endpoint-edit";

interface SettingsFormProps {
  endpoint: Endpoint;
  children: (form: Drafting<EndpointDraft>) => ReactNode;
}

/** One group of an endpoint's settings, saved by itself. */
export function SettingsForm({ endpoint, children }: SettingsFormProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const edit = useEndpointEdit(endpoint);
  return (
    <Form error={edit.error} onSubmit={() => edit.save()}>
      {children(edit)}
      <EndpointConflict edit={edit} />
      <FormError />
      <div className="flex items-center justify-end gap-3">
        <SavedNote shown={edit.isSaved} />
        <Button type="submit" busy={edit.isSaving}>
          {t("save")}
        </Button>
      </div>
    </Form>
  );
}
