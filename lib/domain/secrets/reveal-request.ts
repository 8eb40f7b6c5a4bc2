import { found, Problem } from "@/lib/contracts/common/problems";
import type { SignedRequest } from "@/lib/contracts/endpoints/secrets";
import { recordAudit } from "@/lib/domain/audit/record";
import type { Context } from "@/lib/domain/context";
import { getDelivery } from "@/lib/domain/deliveries/get";
import { openDestination } from "@/lib/domain/endpoints/destination";
import { readEndpoint, type LockedEndpoint } from "@/lib/domain/endpoints/lock";
import { liveSecrets, secretsNewestFirst } from "@/lib/domain/endpoints/stored";
import { findEvent } from "@/lib/domain/events/get";
import { transact } from "@/lib/domain/transact";
import type { Cipher } from "@/lib/platform/cipher";
import type { Transaction } from "@/lib/platform/database/connect";
import { buildRequest, prepareTarget, type Target } from "@/lib/protocol/request";

async function readTarget(tx: Transaction, cipher: Cipher, { endpoint, policy, now }: LockedEndpoint): Promise<Target> {
  const live = await tx.endpointSecret.findMany({
    where: { endpoint_id: endpoint.id, ...liveSecrets(now) },
    ...secretsNewestFirst,
  });
  const secrets = live.map(({ id, sealed_value, signs_from, expires_at }) => ({
    id,
    value: cipher.open(sealed_value),
    signsFrom: signs_from.getTime(),
    expiresAt: expires_at?.getTime() ?? null,
  }));
  return prepareTarget({ endpointId: endpoint.id, ...openDestination(cipher, endpoint), policy, secrets });
}

/** The request that a replay of the delivery would begin with now. It holds the endpoint's headers in the clear. */
export async function revealSignedRequest(context: Context, deliveryId: string): Promise<SignedRequest> {
  const { services } = context;
  const { event_id, endpoint_id } = await getDelivery(context, deliveryId);
  const { type, occurred_at, payload } = await findEvent(context, event_id, true);
  if (payload === null) throw new Problem("payload_erased");

  return transact(services, async (tx) => {
    const current = found(await readEndpoint(tx, context, endpoint_id));
    const target = await readTarget(tx, services.cipher, current);
    const { headers, body } = buildRequest(target, {
      eventId: event_id,
      eventType: type,
      occurredAt: occurred_at.getTime(),
      payload,
      attemptNumber: 1,
      now: current.now.getTime(),
      frozenStamp: null,
    });
    await recordAudit(tx, context, "secret.request_revealed", current.endpoint, { delivery_id: deliveryId });
    const pairs = headers.flatMap((name, place) =>
      place % 2 === 0 ? [[name, headers[place + 1] ?? ""] as const] : [],
    );
    return { url: target.url, headers: Object.fromEntries(pairs), body: body.toString() };
  });
}
