import type { ReactNode } from "react";

/** What a change will do, said before it is made: a line for each kind of event. */
export function Consequences({ lines }: { lines: [subject: string, effect: string][] }): ReactNode {
  return (
    <dl className="divide-y rounded-md border bg-sunken">
      {lines.map(([subject, effect]) => (
        <div key={subject} className="grid gap-x-3 px-3 py-2 sm:grid-cols-[7rem_minmax(0,1fr)]">
          <dt className="font-medium">{subject}</dt>
          <dd>{effect}</dd>
        </div>
      ))}
    </dl>
  );
}
