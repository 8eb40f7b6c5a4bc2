import type { UseInfiniteQueryResult } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button, type ButtonProps } from "./button";

/** Fetches a list's next page, and is there only while it has one. */
export function MoreButton({ list, ...button }: { list: UseInfiniteQueryResult } & ButtonProps): ReactNode {
  return (
    list.hasNextPage && <Button busy={list.isFetchingNextPage} onClick={() => void list.fetchNextPage()} {...button} />
  );
}
