import type { ComponentProps, ReactNode } from "react";

export const TICK_COLUMN = "w-11 p-0! md:w-12";

/** A checkbox that fills its cell, so that a near miss does not open the row. */
export function TickBox({ partly = false, ...input }: ComponentProps<"input"> & { partly?: boolean }): ReactNode {
  return (
    <label
      onClick={(event) => event.stopPropagation()}
      className="flex h-full min-h-7 cursor-pointer items-center pl-4 select-none md:pl-6"
    >
      <input
        type="checkbox"
        ref={(box) => void (box && (box.indeterminate = partly))}
        className="size-3.5 cursor-pointer scroll-my-20 accent-accent tap:size-4"
        {...input}
      />
    </label>
  );
}
