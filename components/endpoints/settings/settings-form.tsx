import type { ReactNode } from "react";
import type { EndpointDraft } from "@/components/endpoints/form/endpoint-draft";
import { EditForm } from "@/components/ui/edit-form";
import type { Drafting } from "@/lib/client/requests/use-edit";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import { EndpointConflict, useEndpointEdit } from "./endpoint-edit";

interface SettingsFormProps {
  endpoint: Endpoint;
  children: (form: Drafting<EndpointDraft>) => ReactNode;
}

/** One group of an endpoint's settings, saved by itself. */
export function SettingsForm({ endpoint, children }: SettingsFormProps): ReactNode {
  const edit = useEndpointEdit(endpoint);
  return (
    <EditForm edit={edit}>
      {children(edit)}
      <EndpointConflict edit={edit} />
    </EditForm>
  );
}
