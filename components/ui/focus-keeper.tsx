"use client";

import { useEffect } from "react";

/** An element and all that holds it, up to its layer: the page, a panel or a dialog. */
function ancestry(element: HTMLElement | null): HTMLElement[] {
  return element && element !== document.body ? [element, ...ancestry(element.parentElement)] : [];
}

function takesFocus(element: HTMLElement | null): boolean {
  if (!element?.isConnected) return false;
  if (element.tabIndex < 0 && !element.hasAttribute("tabindex")) {
    element.tabIndex = -1;
    element.addEventListener("blur", () => element.removeAttribute("tabindex"), { once: true });
  }
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

/** When the focused control disappears, gives the focus to the nearest thing that held it and is still there. */
export function FocusKeeper(): null {
  useEffect(() => {
    // Where the focus last was in each layer, latest first. A removed element no longer knows its parents.
    let places: HTMLElement[][] = [];
    const isGone = (): boolean => places[0]?.[0]?.isConnected === false;

    function remember({ target }: FocusEvent): void {
      if (!(target instanceof HTMLElement)) return;
      const place = ancestry(target);
      places = [place, ...places.filter((other) => other.at(-1)?.isConnected && other.at(-1) !== place.at(-1))];
    }

    function rescue(): void {
      if (!isGone()) return;
      const nearest = [...places.flat(), document.querySelector("main")];
      // A framed portal must not take the focus from the site around it.
      if (document.hasFocus() && document.activeElement === document.body) nearest.some(takesFocus);
      if (isGone()) places = [];
    }

    // Waiting a frame lets a screen that moves the focus itself go first.
    const observer = new MutationObserver(() => isGone() && requestAnimationFrame(rescue));
    observer.observe(document.body, { childList: true, subtree: true });
    document.addEventListener("focusin", remember);
    return (): void => {
      observer.disconnect();
      document.removeEventListener("focusin", remember);
    };
  }, []);
  return null;
}
