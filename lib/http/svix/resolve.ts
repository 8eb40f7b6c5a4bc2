import type { EndpointParams, MessageParams } from "@/lib/contracts/svix/fields";
import type { Context } from "@/lib/domain/context";
import { resolveEndpoint } from "@/lib/domain/endpoints/uid";
import { resolveEvent } from "@/lib/domain/events/get";

// A path names an object within its application, by its id or by the one that the caller chose.

export function endpointIdOf(context: Context, { app_id, endpoint_id }: EndpointParams): Promise<string> {
  return resolveEndpoint(context, app_id, endpoint_id);
}

export function eventIdOf(context: Context, { app_id, msg_id }: MessageParams): Promise<string> {
  return resolveEvent(context, app_id, msg_id);
}
