const HOME = "/";

/** The sign-in page, with the way back to `here`. */
export function signInAddress(here: Pick<URL, "pathname" | "search">): string {
  return `/sign-in?${new URLSearchParams({ next: here.pathname + here.search })}`;
}

/** Where to go after signing in. Anyone can write `next` into a link, so it may not leave this site. */
export function addressAfterSignIn(here: Pick<URL, "origin" | "search">): string {
  const next = new URLSearchParams(here.search).get("next") ?? HOME;
  const target = URL.canParse(next, here.origin) ? new URL(next, here.origin).href : "";
  return target.startsWith(`${here.origin}/`) ? target : HOME;
}
