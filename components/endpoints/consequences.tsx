import type { ReactNode } from "react";

type Line = [subject: string, effect: string];

/** What a change will do, said before it is made: a line for each thing that it touches. */
export function Consequences({ lines }: { lines: (Line | null)[] }): ReactNode {
  return (
    <dl className="divide-y rounded-md border bg-sunken">
      {lines
        .filter((line) => line !== null)
        .map(([subject, effect]) => (
          <div key={subject} className="grid gap-x-3 px-3 py-2 sm:grid-cols-[7rem_minmax(0,1fr)]">
            <dt className="font-medium">{subject}</dt>
            <dd>{effect}</dd>
          </div>
        ))}
    </dl>
  );
}
