// Going to an address keeps the document, and what is typed in it, only if nothing but the fragment changes. So while the
// portal waits for a new link, its history entry is "parked": it takes the address that the link will have, and keeps its
// real one in its state. Next's router is never told, and goes on showing the same page.

const REAL_ADDRESS = "chasquiParkedFrom";

export type EntryState = Record<string, unknown>;

/** Where entries are being parked, and the state of the last one that was. */
let parking: { address: string; state?: EntryState } | undefined;

export function entryState(): EntryState {
  return (history.state as EntryState | null) ?? {};
}

/** Unseen by Next and nuqs, which patch the `history` object but not its prototype. */
export function rewriteEntry(state: EntryState, address?: string): void {
  History.prototype.replaceState.call(history, state, "", address);
}

function park(): void {
  if (!parking) return;
  parking.state = { [REAL_ADDRESS]: location.href, ...entryState() };
  rewriteEntry(parking.state, parking.address);
}

/** Gives the entry its real address back, and says whether that is another. */
export function unpark(): boolean {
  const { [REAL_ADDRESS]: address, ...state } = entryState();
  const before = location.href;
  if (typeof address === "string") rewriteEntry(state, address);
  return location.href !== before;
}

export function startParking(address: string): void {
  parking = { address };
  park();
}

/** Leaves the entry at the address where it is parked, and says whether its real one was another. */
export function stayParked(): boolean {
  const address = location.href;
  const hadMoved = stopParking();
  rewriteEntry(entryState(), address);
  return hadMoved;
}

export function stopParking(): boolean {
  parking = undefined;
  return unpark();
}

/** For `popstate`, before the router reads the address. A new link makes a blank entry, which stands for the parked one. */
export function followParkedEntry(): void {
  if (history.state === null && parking?.state) rewriteEntry(parking.state);
  else unpark();
}

/** Runs a write to the history against the real address, and parks the entry that results. */
export function writeUnparked(url: string, isFromRouter: boolean, write: (url: string) => void): void {
  const [wanted, parkedAt] = [new URL(url, location.href), new URL(location.href)];
  const wasParked = unpark();
  // Anyone but the router has built on the parked address, so only what they added to its query counts.
  const rebased = new URL(location.href);
  for (const [name, value] of wanted.searchParams)
    if (parkedAt.searchParams.get(name) !== value) rebased.searchParams.set(name, value);
  write(wasParked && !isFromRouter ? rebased.href : url);
  park();
}
