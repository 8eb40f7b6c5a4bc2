import type { Settings } from "@/lib/platform/settings";

/** The page behind both of a contact's links. The token sits in the fragment, which browsers send to no server and no log. */
export function linkPageUrl({ publicUrl }: Settings, page: "confirm" | "unsubscribe", token: string): string {
  return `${publicUrl}/mail/${page}#${encodeURIComponent(token)}`;
}

/** A mail provider posts to this with a fixed body (RFC 8058), so the token has to be in the query, which is never logged. */
export function oneClickUrl({ publicUrl }: Settings, token: string): string {
  return `${publicUrl}/v1/contact-links/one-click?token=${token}`;
}
