import { openDestination } from "@/lib/domain/endpoints/destination";
import { clock } from "@/lib/platform/clock";
import type { Services } from "@/lib/platform/services";
import { prepareTarget, type Target } from "@/lib/protocol/request";
import type { EndpointConfiguration } from "@/lib/queue/dispatch/claim";

/** Null when the endpoint's secrets cannot be read, which must not stop the other endpoints of its claim. */
export function targetOf(
  { cipher, log }: Services,
  endpointId: string,
  configuration: EndpointConfiguration,
): Target | null {
  const now = clock.now();
  try {
    return prepareTarget({
      endpointId,
      ...openDestination(cipher, configuration),
      policy: configuration.policy,
      secrets: configuration.secrets.map(({ id, sealed_value, signs_in_ms, expires_in_ms }) => ({
        id,
        value: cipher.open(sealed_value),
        signsFrom: now + signs_in_ms,
        expiresAt: expires_in_ms === null ? null : now + expires_in_ms,
      })),
    });
  } catch (err) {
    log.error({ err, endpointId }, "Cannot read an endpoint's secrets");
    return null;
  }
}
