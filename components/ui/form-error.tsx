import { createContext, use, useLayoutEffect, useState, type ReactNode } from "react";
import type { ApiError } from "@/lib/client/requests/api-client";
import { ErrorNote } from "./states";

interface Refusal {
  error: ApiError | null;
  /** What each of the form's fields complains of, by its id. */
  shown: Record<string, string>;
  setShown?: (change: (shown: Refusal["shown"]) => Refusal["shown"]) => void;
}

const RefusalContext = createContext<Refusal>({ error: null, shown: {} });

/** Shares a form's refusal between its fields and its `FormError`. */
export function RefusalScope({ error, children }: { error: ApiError | null; children: ReactNode }): ReactNode {
  const [shown, setShown] = useState({});
  return <RefusalContext value={{ error, shown, setShown }}>{children}</RefusalContext>;
}

export function useRefusal(): ApiError | null {
  return use(RefusalContext).error;
}

/** What a field shows: its `own` complaint, or else the API's about `name`. The form then repeats neither. */
export function useComplaint(id: string, name: string | undefined, own: string | undefined): string | undefined {
  const { error, setShown } = use(RefusalContext);
  const refused = name && error?.messageFor(name);
  const text = [own, refused].filter(Boolean).join("\n");
  useLayoutEffect(() => {
    if (!text) return;
    setShown?.((shown) => ({ ...shown, [id]: text }));
    return (): void => setShown?.((shown) => ({ ...shown, [id]: "" }));
  }, [id, text, setShown]);
  return own ?? refused;
}

/** Why the form was refused, unless its fields say it all. */
export function FormError(): ReactNode {
  const { error, shown } = use(RefusalContext);
  const complaints = error?.problem?.errors?.length ? error.problem.errors : [error];
  const said = Object.values(shown).join("\n");
  return complaints.every((each) => each?.message && said.includes(each.message)) ? null : <ErrorNote error={error} />;
}
