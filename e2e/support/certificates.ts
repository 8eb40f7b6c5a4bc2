import { generate } from "selfsigned";

export interface Certificate {
  key: string;
  cert: string;
}

export interface CertificateOptions {
  /** Self-signed without one. */
  authority?: Certificate;
  /** Without one, the certificate is for 127.0.0.1. */
  hostName?: string;
  /** Days from now; negative for a certificate that has expired. */
  expiresInDays?: number;
}

const DAY_MS = 86_400_000;
const KEY = { keyType: "ec", algorithm: "sha256" } as const;

export async function createAuthority(): Promise<Certificate> {
  const made = await generate([{ name: "commonName", value: "Test authority" }], {
    ...KEY,
    notBeforeDate: new Date(Date.now() - DAY_MS),
    extensions: [{ name: "basicConstraints", cA: true }],
  });
  return { key: made.private, cert: made.cert };
}

/** A server's certificate, to pass to `startReceiver`. */
export async function createCertificate(options: CertificateOptions = {}): Promise<Certificate> {
  const { authority, hostName, expiresInDays = 1 } = options;
  const expiresAt = Date.now() + expiresInDays * DAY_MS;
  const made = await generate([{ name: "commonName", value: "Test receiver" }], {
    ...KEY,
    ca: authority,
    notBeforeDate: new Date(expiresAt - 30 * DAY_MS),
    notAfterDate: new Date(expiresAt),
    extensions: [
      { name: "subjectAltName", altNames: [hostName ? { type: 2, value: hostName } : { type: 7, ip: "127.0.0.1" }] },
    ],
  });
  return { key: made.private, cert: made.cert };
}
