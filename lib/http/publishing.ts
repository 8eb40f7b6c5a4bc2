export const EXAMPLE_EVENT = { tenant_id: "acme", type: "invoice.paid", payload: { invoice: "inv_1042", total: 10 } };

/** What publishing an event and publishing a batch have in common. */
export const PUBLISHING = {
  permission: "publish",
  publishes: true,
  waits: true,
  verbatim: ["payload"],
  idempotencyKey: "accepted",
  refusals: ["payload_too_large", "request_too_large"],
  status: 202,
} as const;
