/** Only the Navigation API tells a page what lies behind it in the history. */
export function canStepBack(): boolean {
  return "navigation" in window;
}

/** A frame shares its tab's history with the page around it, and going back would undo that page's later steps too. */
function stepsOfOthers(): number {
  return history.length - navigation.entries().length;
}

let othersAtLastStep = Infinity;
let cameByHistory = false;

if (typeof window !== "undefined") {
  // Capturing runs these before the router draws the next page. Whoever follows a link has first clicked or pressed a key.
  addEventListener("popstate", () => (cameByHistory = true), true);
  for (const input of ["click", "keydown"]) addEventListener(input, () => (cameByHistory = false), true);
  if (canStepBack()) {
    navigation.addEventListener("currententrychange", ({ navigationType }) => {
      if (navigationType === "push") othersAtLastStep = stepsOfOthers();
    });
  }
}

/** Whether what is being drawn was reached by Back or Forward. */
export function isReturning(): boolean {
  return cameByHistory;
}

function comparable(address: string | URL): string {
  const { pathname, searchParams } = new URL(address);
  searchParams.sort();
  return `${pathname}?${searchParams}`;
}

/** Goes back if the step before is this page at that address, and stays scrolled as it is. Says whether it went. */
export async function stepBackTo(address: URL): Promise<boolean> {
  if (!canStepBack() || stepsOfOthers() > othersAtLastStep) return false;
  const previous = navigation.entries()[(navigation.currentEntry?.index ?? 0) - 1];
  if (!previous?.sameDocument || !previous.url || comparable(previous.url) !== comparable(address)) return false;
  navigation.addEventListener(
    "navigate",
    (event) => event.destination.key === previous.key && event.intercept({ scroll: "manual", focusReset: "manual" }),
    { once: true },
  );
  // A sandboxed frame may be refused.
  return Boolean(await navigation.back().committed?.catch(() => null));
}
