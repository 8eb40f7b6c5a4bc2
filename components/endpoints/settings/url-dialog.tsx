import { TriangleAlert } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Consequences } from "@/components/endpoints/consequences";
import { UrlField } from "@/components/endpoints/form/fields";
import { Radios } from "@/components/ui/choices";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Form } from "@/components/ui/form";
import { Callout } from "@/components/ui/status";
import { useChangeEndpoint, useEndpointPolicy, type LiveEndpoint } from "@/lib/client/api/endpoints";
import { RECENT_DAYS, useMissed } from "@/lib/client/api/recovery";
import { useMessages } from "@/lib/client/use-messages";
import { activationMessages } from "@/lib/i18n/messages/ui/activation";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";

const CHOICES = ["follow", "stop"] as const;

function OriginWarning({ endpoint, url }: { endpoint: LiveEndpoint; url: string }): ReactNode {
  const t = useMessages(endpointFormMessages);
  const [stored, typed] = [URL.parse(endpoint.url), URL.parse(url)];
  const names = Object.keys(endpoint.headers);
  if (!typed || typed.origin === stored?.origin || (names.length === 0 && !stored?.username)) return null;
  return (
    <Callout role="status" tone="warning" icon={TriangleAlert}>
      {names.length > 0 && <p>{t("url.clearsHeaders", { count: names.length, names: names.join(", ") })}</p>}
      {stored?.username && <p>{t("url.clearsCredentials")}</p>}
    </Callout>
  );
}

export function UrlDialog({ endpoint, onClose }: { endpoint: LiveEndpoint; onClose: () => void }): ReactNode {
  const t = useMessages(endpointFormMessages);
  const subject = useMessages(activationMessages);
  const circuitText = useMessages(circuitMessages);
  const [url, setUrl] = useState(endpoint.url);
  const [chosen, setChosen] = useState<(typeof CHOICES)[number]>();
  const { data: policy } = useEndpointPolicy(endpoint);
  const failed = useMissed(endpoint).data?.failed;
  const change = useChangeEndpoint(endpoint.id);
  const count = endpoint.activity.pending;
  const pending = chosen ?? policy?.on_url_change;
  return (
    <Dialog title={t("url.title")} description={t("url.description")} onClose={onClose}>
      <Form error={change.error} onSubmit={() => change.mutate({ url, pending }, { onSuccess: onClose })}>
        <UrlField value={url} onChange={(event) => setUrl(event.target.value)} />
        <OriginWarning endpoint={endpoint} url={url} />
        <Radios label={t("url.pending", { count })} options={CHOICES} value={pending} onChange={setChosen}>
          {(choice) => [t(`url.${choice}`), t(`url.${choice}Hint`)]}
        </Radios>
        <Consequences
          lines={[
            endpoint.circuit && [circuitText("name"), circuitText(`onUrlChange.${pending ?? "follow"}`)],
            [
              subject("subject.past"),
              failed ? t("url.pastFailed", { count: failed, days: RECENT_DAYS }) : t("url.past"),
            ],
          ]}
        />
        <DialogActions busy={change.isPending}>{t("url.submit")}</DialogActions>
      </Form>
    </Dialog>
  );
}
