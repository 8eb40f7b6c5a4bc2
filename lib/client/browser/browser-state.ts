import { useCallback, useSyncExternalStore } from "react";

type Subscribe = (notify: () => void) => () => void;

function onWindow(event: keyof WindowEventMap): Subscribe {
  return (notify) => {
    window.addEventListener(event, notify);
    return () => window.removeEventListener(event, notify);
  };
}

const onHashChange = onWindow("hashchange");
const onScroll = onWindow("scroll");

const everySecond: Subscribe = (notify) => {
  const timer = setInterval(notify, 1000);
  return () => clearInterval(timer);
};

/** What follows `#` in the address, which the server never sees: null until the page runs in the browser. */
export function useFragment(): string | null {
  return useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
}

export function useIsScrolled(): boolean {
  return useSyncExternalStore(
    onScroll,
    () => scrollY > 0,
    () => false,
  );
}

/** Epoch milliseconds, in whole seconds. */
export function useNow(): number {
  return useSyncExternalStore(
    everySecond,
    () => Math.floor(Date.now() / 1000) * 1000,
    () => 0,
  );
}

export function useMediaQuery(query: string): boolean {
  const subscribe = useCallback<Subscribe>(
    (notify) => {
      const list = matchMedia(query);
      list.addEventListener("change", notify);
      return (): void => list.removeEventListener("change", notify);
    },
    [query],
  );
  return useSyncExternalStore(
    subscribe,
    () => matchMedia(query).matches,
    () => false,
  );
}
