import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Tag } from "@/components/ui/status";
import { useMessages } from "@/lib/client/use-messages";
import { searchMessages } from "@/lib/i18n/messages/ui/search";

export interface Look {
  icon: LucideIcon;
  title: ReactNode;
  /** The second line. Those that are missing are left out. */
  facts?: (string | null | false)[];
  badge?: ReactNode;
}

/** A line that opens a page, or else does something in the box. */
export interface Option extends Look {
  key: string;
  target: string | (() => void);
  /** What of it matched. */
  why?: string;
}

export interface Group {
  title: string;
  options: Option[];
}

const OPTION = "flex cursor-pointer scroll-my-9 items-center gap-2.5 rounded-md px-2.5 py-1.5 aria-selected:bg-hover";

function Line({ icon: Icon, title, facts, badge, why }: Option): ReactNode {
  const t = useMessages(searchMessages);
  return (
    <>
      <Icon className="text-muted" />
      <span className="grid min-w-0 flex-1 grid-cols-1">
        <span className="flex items-center gap-2">
          <span className={why ? "truncate font-medium" : "truncate text-muted"}>{title}</span> {badge}
        </span>{" "}
        <span className="truncate text-xs text-muted">{facts?.filter(Boolean).join(" · ")}</span>
      </span>
      {why && (
        <>
          <span className="sr-only"> {t("matchedBy")} </span>
          <Tag className="max-w-1/4 shrink-0 text-center">{why}</Tag>
        </>
      )}
    </>
  );
}

interface ResultListProps {
  /** Each option's id is this, a hyphen and its place in the whole list. */
  id: string;
  groups: Group[];
  active: Option;
  onPoint: (key: string) => void;
  onLeave: () => void;
}

/** The focus stays in the box. Results are real links, so they also open in a new tab. */
export function ResultList({ id, groups, active, onPoint, onLeave }: ResultListProps): ReactNode {
  const t = useMessages(searchMessages);
  const all = groups.flatMap(({ options }) => options);

  function draw(option: Option): ReactNode {
    const { key, target } = option;
    const props = {
      id: `${id}-${all.indexOf(option)}`,
      role: "option",
      "aria-selected": option === active,
      tabIndex: -1,
      className: OPTION,
      onPointerMove: (): void => onPoint(key),
      children: <Line {...option} key={key} />,
    };
    if (typeof target !== "string") return <div key={key} {...props} onClick={target} />;
    return <Link key={key} {...props} href={target} prefetch={false} onNavigate={onLeave} />;
  }

  return (
    <div
      id={id}
      role="listbox"
      aria-label={t("results")}
      tabIndex={-1}
      onMouseDown={(event) => event.preventDefault()}
      className="min-h-0 overflow-y-auto overscroll-contain p-1.5"
    >
      {groups.map(({ title, options }) => (
        <div key={title} role="group" aria-label={title}>
          <div aria-hidden className="px-2.5 pt-2 pb-1 text-xs font-medium text-muted">
            {title}
          </div>
          {options.map(draw)}
        </div>
      ))}
    </div>
  );
}
