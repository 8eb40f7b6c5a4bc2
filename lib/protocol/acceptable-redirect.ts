/**
 * What `redirects: "accept"` takes as a success: the answers of a script that has done its work. A 301, 307 or 308
 * says that the URL has moved and nothing was done, so accepting one would lose the event.
 */
export function isAcceptableRedirect(status: number | null): boolean {
  return status === 302 || status === 303;
}
