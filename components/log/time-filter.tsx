import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { FilterChip, FilterOption } from "@/components/ui/filter-chip";
import { Form } from "@/components/ui/form";
import { TimeField } from "@/components/ui/time-field";
import { formatTime } from "@/lib/client/text/format";
import { usePreferences } from "@/lib/client/browser/preferences";
import { toLocalInput, typedTime } from "@/lib/client/text/typed-values";
import { useMessages } from "@/lib/client/use-messages";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import type { Address } from "./use-address";

const PRESET_HOURS = [1, 24, 7 * 24];

type Range = Partial<Record<"since" | "until", string | null>>;

function lastHours(hours: number): Range {
  return { since: new Date(Date.now() - hours * 3_600_000).toISOString(), until: null };
}

function RangeEditor({ range, onApply }: { range: Range; onApply: (range: Range) => void }): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const [backwards, setBackwards] = useState(false);

  function submit(values: Record<string, string>): void {
    const [since, until] = [typedTime(values.since), typedTime(values.until)];
    if (since && until && until <= since) setBackwards(true);
    else onApply({ since, until });
  }

  return (
    <>
      <div className="-mx-3 -mt-2 mb-3 border-b px-1 pb-1">
        {PRESET_HOURS.map((hours) => (
          <FilterOption key={hours} onSelect={() => onApply(lastHours(hours))}>
            {hours > 24 ? t("filter.lastDays", { days: hours / 24 }) : t("filter.lastHours", { hours })}
          </FilterOption>
        ))}
      </div>
      <Form onSubmit={submit} className="gap-3">
        {(["since", "until"] as const).map((name) => (
          <TimeField
            key={name}
            label={t(`filter.${name}`)}
            name={name}
            defaultValue={toLocalInput(range[name])}
            error={backwards && name === "until" ? t("filter.backwards") : undefined}
          />
        ))}
        <Button type="submit" variant="primary">
          {t("filter.apply")}
        </Button>
      </Form>
    </>
  );
}

/** A preset becomes a fixed time, so a link to the view means the same tomorrow. */
export function TimeFilter({
  address: { filters, setFilters },
}: {
  address: Pick<Address, "filters" | "setFilters">;
}): ReactNode {
  const t = useMessages(deliveryLogMessages);
  const { locale } = usePreferences();
  const since = formatTime(locale, filters.since ?? "", "short");
  const until = formatTime(locale, filters.until ?? "", "short");
  const wording = since && until ? "range" : since ? "sinceOnly" : "untilOnly";
  return (
    <FilterChip
      label={t("filter.time")}
      value={(since || until) && t(`filter.${wording}`, { since, until })}
      onChange={(range: Range | null) => setFilters(range ?? { since: null, until: null })}
    >
      {(apply) => <RangeEditor range={filters} onApply={apply} />}
    </FilterChip>
  );
}
