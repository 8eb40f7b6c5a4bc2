import { createContext, use, useEffect, type RefObject } from "react";
import { useLatest } from "@/lib/client/use-latest";

/**
 * A field's last word before its form is sent. False holds the form back, and the field must then say why and take the
 * focus. A value that it changes, inside `flushSync`, is sent.
 */
export type SubmitCheck = () => boolean | Promise<boolean>;

export const SubmitChecks = createContext<Set<RefObject<SubmitCheck>> | null>(null);

export function useSubmitCheck(check: SubmitCheck): void {
  const checks = use(SubmitChecks);
  const latest = useLatest(check);
  useEffect(() => {
    checks?.add(latest);
    return (): void => void checks?.delete(latest);
  }, [checks, latest]);
}
