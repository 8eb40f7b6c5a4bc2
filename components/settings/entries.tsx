import type { FC, ReactNode } from "react";
import { PagedList } from "@/components/ui/paged-list";
import { ErrorNote } from "@/components/ui/states";
import type { ApiError } from "@/lib/client/requests/api-client";
import type { PagedList as List } from "@/lib/client/requests/use-paged-list";

interface EntryProps {
  title: ReactNode;
  details: ReactNode;
  /** Why one of its controls was refused. */
  error?: ApiError | null;
  children: ReactNode;
}

/** One key, operator, invitation or contact, with its controls at the far end. */
export function Entry(props: EntryProps): ReactNode {
  return (
    <li className="flex flex-wrap items-center gap-2 border-t px-4 py-2.5 md:px-5">
      <div className="min-w-0 flex-1 basis-44 wrap-anywhere">
        <div className="flex flex-wrap items-center gap-x-2 font-medium">{props.title}</div>
        <p className="text-xs text-muted">{props.details}</p>
      </div>
      <div className="flex flex-wrap items-center gap-2">{props.children}</div>
      {props.error && (
        <div className="w-full">
          <ErrorNote error={props.error} />
        </div>
      )}
    </li>
  );
}

export function NoEntries({ children }: { children: string }): ReactNode {
  return <p className="border-t px-4 py-8 text-center text-muted">{children}</p>;
}

/** Shows each item `as` a component, or says `none`. */
export function Entries<T extends { id: string }>(props: { list: List<T>; as: FC<T>; none?: string }): ReactNode {
  const entryOf = (item: T): ReactNode => <props.as key={item.id} {...item} />;
  return (
    <PagedList list={props.list} empty={props.none && <NoEntries>{props.none}</NoEntries>}>
      {(items) => <ul>{items.map(entryOf)}</ul>}
    </PagedList>
  );
}
