import type { ReactNode } from "react";
import type { PagedList as List } from "@/lib/client/requests/use-paged-list";
import { useMessages } from "@/lib/client/use-messages";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { MoreButton } from "./more-button";
import { LoadingOrError } from "./states";

interface PagedListProps<Item> {
  list: List<Item>;
  empty: ReactNode;
  children: (items: Item[]) => ReactNode;
}

/** A list in each of its states, with a button for its next page. */
export function PagedList<Item>({ list, empty, children }: PagedListProps<Item>): ReactNode {
  const t = useMessages(commonMessages);
  if (!list.data) {
    return <LoadingOrError error={list.error} onRetry={list.refetch} className="p-6" />;
  }
  return (
    <>
      {list.data.length === 0 ? empty : children(list.data)}
      <MoreButton list={list} className="mx-auto my-4 flex">
        {t("showMore")}
      </MoreButton>
    </>
  );
}
