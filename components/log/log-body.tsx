import { Hourglass, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { FilterBar } from "@/components/ui/search";
import { EmptyState, ErrorNote, ErrorState, LoadingState } from "@/components/ui/states";
import type { LiveLog } from "@/lib/client/requests/use-live-log";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { ClearFilters } from "./filters";
import type { Address } from "./use-address";

interface LogBodyProps {
  log: LiveLog<unknown>;
  address: Address;
  filters: ReactNode;
  /** In place of the table, when nothing is filtered and there are no rows. */
  empty: ReactNode;
  words: { shown: string; older: string; noMatch: string };
  /** The table. */
  children: ReactNode;
}

function GoOn({ older, children }: Pick<LiveLog<unknown>, "older"> & { children: string }): ReactNode {
  return (
    <>
      <ErrorNote error={older.error} />
      <Button size="sm" busy={older.loading} onClick={older.load}>
        {children}
      </Button>
    </>
  );
}

function NoRows({ log, address, empty, words }: LogBodyProps): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const { search, error } = log;
  const clear = <ClearFilters address={address} />;
  if (search?.cutShort) {
    return (
      <EmptyState icon={Hourglass} title={t("search.noneYet")} description={t("search.cutShort")}>
        <GoOn older={log.older}>{t("search.goOn")}</GoOn>
      </EmptyState>
    );
  }
  // A filter on an id that does not exist is a 404, and to the reader it is just no match.
  if (log.rows !== undefined || error?.status === 404) {
    if (!address.isFiltered) return empty;
    return (
      <EmptyState
        icon={SearchX}
        title={search ? t("search.none", { text: search.text }) : words.noMatch}
        description={t(search ? "search.noneHint" : "noMatch.description")}
      >
        {clear}
      </EmptyState>
    );
  }
  if (!error) return <LoadingState lines={10} className="px-4 md:px-6" />;
  return (
    <ErrorState error={error} onRetry={log.retry}>
      {error.status === 422 && address.isFiltered && clear}
    </ErrorState>
  );
}

/** A log's filter bar and its rows, or whatever stands in their place. */
export function LogBody(props: LogBodyProps): ReactNode {
  const { log, address, filters, words, children } = props;
  const t = useMessages(deliveryLogMessages);
  const cutShort = log.search?.cutShort;
  return (
    <>
      {/* It always leaves room for the panel, so opening that neither hides a filter nor moves the row that was clicked. */}
      <FilterBar className={cn(!address.selectedId && "xl:mr-sheet")}>
        {filters}
        <ClearFilters address={address} variant="ghost" size="sm" />
      </FilterBar>
      {log.rows?.length ? (
        <>
          {children}
          <div className="flex min-h-14 flex-wrap items-center justify-between gap-3 px-4 py-3 md:px-6">
            <span className="text-xs text-muted">
              {words.shown}
              {cutShort && <span className="ml-2 font-medium text-ink">{t("search.cutShort")}</span>}
            </span>
            {log.older.exist && <GoOn older={log.older}>{cutShort ? t("search.goOn") : words.older}</GoOn>}
          </div>
        </>
      ) : (
        <div className="border-t wrap-anywhere">
          <NoRows {...props} />
        </div>
      )}
    </>
  );
}
