import { CircleAlert, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { EarlierUrl } from "@/components/deliveries/attempted-url";
import { Button, LinkButton } from "@/components/ui/button";
import { ErrorNote } from "@/components/ui/states";
import { Countdown, Time } from "@/components/ui/time";
import { useLastFailure, type LiveEndpoint } from "@/lib/client/api/endpoints";
import { useRetryEndpoint } from "@/lib/client/api/recovery";
import { useCan } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import type { Endpoint } from "@/lib/contracts/endpoints/endpoints";
import type { Delivery } from "@/lib/contracts/history/deliveries";
import { circuitMessages } from "@/lib/i18n/messages/ui/circuit";
import { endpointMessages } from "@/lib/i18n/messages/ui/endpoints";
import { CIRCUIT_LOOK } from "./endpoint-health";
import { useEndpointLink } from "./links";
import { Notice } from "./notice";

function SeeFailure({ endpointId, deliveryId }: { endpointId: string; deliveryId?: string }): ReactNode {
  const t = useMessages(endpointMessages);
  const linkTo = useEndpointLink();
  return (
    <LinkButton size="sm" href={linkTo(endpointId, "deliveries", { delivery: deliveryId })} prefetch={false}>
      {t("failing.see")}
    </LinkButton>
  );
}

/** It keeps a line free while the failure loads. */
function Cause({ failure }: { failure: Delivery | null | undefined }): ReactNode {
  return (
    <p className="min-h-lh">
      {failure?.diagnosis}
      <EarlierUrl delivery={failure} />
    </p>
  );
}

/** For a notice about an endpoint that is not failing at the moment. */
export function LastFailure({ endpoint }: { endpoint: Endpoint }): ReactNode {
  const t = useMessages(circuitMessages);
  const { data: failure } = useLastFailure(endpoint);
  return (
    failure?.diagnosis && (
      <p className="mt-1.5 max-w-3xl">
        <span className="font-medium">{t("lastFailure")}:</span> {failure.diagnosis}
        <EarlierUrl delivery={failure} />
      </p>
    )
  );
}

export function FailingNotice({ endpoint }: { endpoint: LiveEndpoint }): ReactNode {
  const t = useMessages(endpointMessages);
  const { data: failure } = useLastFailure(endpoint);
  return (
    <Notice tone="danger" icon={CircleAlert} action={<SeeFailure endpointId={endpoint.id} deliveryId={failure?.id} />}>
      <p className="font-medium">{t("failing.title")}</p>
      <Cause failure={failure} />
    </Notice>
  );
}

function Moment({ name, children }: { name: string; children: ReactNode }): ReactNode {
  return (
    <span>
      {name} <span className="font-medium">{children}</span>{" "}
    </span>
  );
}

interface CircuitNoticeProps {
  endpoint: LiveEndpoint;
  circuit: NonNullable<Endpoint["circuit"]>;
}

export function CircuitNotice({ endpoint, circuit }: CircuitNoticeProps): ReactNode {
  const t = useMessages(circuitMessages);
  const canReplay = useCan("replay");
  const { data: failure } = useLastFailure(endpoint);
  const probe = useRetryEndpoint(endpoint.id);
  const { pending, last_failed_at } = endpoint.activity;
  const tooSoon = probe.error?.problem?.code === "retry_cooldown";
  const buttons = (
    <div className="flex flex-wrap gap-1.5">
      {canReplay && pending > 0 && (
        <Button icon={RotateCw} size="sm" busy={probe.isPending} onClick={() => probe.mutate()}>
          {t("probe")}
        </Button>
      )}
      <SeeFailure endpointId={endpoint.id} deliveryId={failure?.id} />
    </div>
  );
  return (
    <>
      <Notice {...CIRCUIT_LOOK} action={buttons}>
        <p className="font-medium">{t(`cause.${circuit.cause}`)}</p>
        <Cause failure={failure} />
        <p className="mt-1.5 max-w-3xl">{t("effect")}</p>
        <p className="mt-1.5 flex flex-wrap gap-x-4 text-xs">
          <Moment name={t("since")}>
            <Time value={circuit.opened_at} />
          </Moment>
          {last_failed_at && (
            <Moment name={t("lastFailure")}>
              <Time value={last_failed_at} />
            </Moment>
          )}
          {pending === 0 ? (
            t("nothingToProbe")
          ) : circuit.cause === "gone" ? (
            t("onSchedule")
          ) : (
            <Moment name={t("nextProbe")}>
              <Countdown to={circuit.next_probe_at} />
            </Moment>
          )}
        </p>
        <p role="status" className="text-xs not-empty:mt-1.5">
          {probe.isSuccess && t("probeAsked")}
          {tooSoon && t("probeTooSoon")}
        </p>
      </Notice>
      {!tooSoon && <ErrorNote error={probe.error} />}
    </>
  );
}
