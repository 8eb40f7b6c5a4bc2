import { useLayoutEffect, useRef, type RefObject } from "react";

/** For code that runs after an `await`, when the render that it came from may be out of date. */
export function useLatest<Value>(value: Value): RefObject<Value> {
  const latest = useRef(value);
  useLayoutEffect(() => {
    latest.current = value;
  });
  return latest;
}
