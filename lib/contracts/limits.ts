export const LIMITS = {
  /** A request may be this many times the payload limit. */
  requestToPayload: 3,
  /** For every body but a publish. */
  ordinaryRequestBytes: 1024 * 1024,
  batchEvents: 1000,
  jsonDepth: 200,
  urlLength: 2048,
  endpointsPerTenant: 100,
  nameLength: 255,
  reasonLength: 500,
  descriptionLength: 1000,
  channels: 50,
  eventTypeFilters: 500,
  customHeaders: 30,
  headerValueLength: 4096,
  metadataLength: 8192,
  occurredAheadSeconds: 300,
  waitSeconds: 30,
  pageSize: 250,
} as const;
