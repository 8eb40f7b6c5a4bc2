import { idParamsSchema } from "@/lib/contracts/common/fields";
import { signedRequestSchema } from "@/lib/contracts/endpoints/secrets";
import { revealSignedRequest } from "@/lib/domain/secrets/reveal-request";
import { defineHandler } from "@/lib/http/handler";

export const GET = defineHandler({
  operationId: "revealSignedRequest",
  summary: "Reveal a delivery's request, signed anew",
  description:
    "The POST that a replay would make at this moment, to send by hand: to the endpoint's current URL, with its headers " +
    "and a new signature. Nothing is sent. Each call is recorded in the audit log.",
  refusals: ["payload_erased"],
  permission: "manage_endpoints",
  params: idParamsSchema,
  response: signedRequestSchema,
  handle: ({ context, params }) => revealSignedRequest(context, params.id),
});
