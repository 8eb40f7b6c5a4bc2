import type { ReactNode } from "react";
import type { Address } from "@/components/log/use-address";
import { FilterChip, FilterOption, type Apply } from "@/components/ui/filter-chip";
import { StatusBadge } from "@/components/ui/status";
import type { Filters } from "@/lib/client/requests/use-live-log";
import { useMessages } from "@/lib/client/use-messages";
import type { DeliveryStatus } from "@/lib/contracts/history/deliveries";
import { deliveryLogMessages } from "@/lib/i18n/messages/ui/delivery-log";
import { logFilterMessages } from "@/lib/i18n/messages/ui/log-filters";
import { DeliveryStatusBadge, STATUS_LOOKS } from "./delivery-status";
import { FILTER_CHOICES, useFilterWords, valuesOf } from "./use-filter-words";

type ChoiceName = keyof typeof FILTER_CHOICES;

interface ChoiceListProps {
  name: ChoiceName;
  address: Address;
  /** What a choice changes besides. */
  clears?: Filters;
  apply: Apply<Filters>;
}

/** A tick adds a value and leaves the list open. A click on its name chooses it alone. */
function ChoiceList({ name, address, clears, apply }: ChoiceListProps): ReactNode {
  const wordsOf = useFilterWords();
  const options: string[] = FILTER_CHOICES[name];
  const chosen = valuesOf(name, address.filters[name]);

  function toggle(toggled: string): void {
    const next = options.filter((option) => chosen.includes(option) !== (option === toggled));
    address.setFilters({ ...clears, [name]: next.join(",") || null });
  }

  return FILTER_CHOICES[name].map((option) => {
    const word = wordsOf({ [name]: option })[0]?.value;
    return (
      <div key={option} className="flex items-center">
        <label className="tap-target grid size-8 shrink-0 cursor-pointer place-items-center rounded-md hover:bg-hover">
          <input
            type="checkbox"
            aria-label={word}
            checked={chosen.includes(option)}
            onChange={() => toggle(option)}
            className="size-4 accent-accent"
          />
        </label>
        <FilterOption onSelect={() => apply({ ...clears, [name]: option })}>
          {name === "status" ? <DeliveryStatusBadge status={option as DeliveryStatus} /> : word}
        </FilterOption>
      </div>
    );
  });
}

export function ChoiceFilter({ address, name }: { address: Address; name: Exclude<ChoiceName, "status"> }): ReactNode {
  const t = useMessages(logFilterMessages);
  const [words] = useFilterWords()({ [name]: address.filters[name] });
  return (
    <FilterChip
      label={t(`name.${name}`)}
      value={words?.value}
      onChange={(choice: Filters | null) => address.setFilters(choice ?? { [name]: null })}
    >
      {(apply) => (
        <div className="-m-2">
          <ChoiceList name={name} address={address} apply={apply} />
        </div>
      )}
    </FilterChip>
  );
}

const NO_STATUS = { status: null, unresolved: null, lost: null };

/** The unresolved and the lost are parts of the failures, so they are further choices of the same chip. */
export function StatusFilter({ address }: { address: Address }): ReactNode {
  const t = useMessages(logFilterMessages);
  const logText = useMessages(deliveryLogMessages);
  const { status, unresolved, lost } = address.filters;
  const chosen = useFilterWords()({ status, unresolved, lost });
  return (
    <FilterChip
      label={logText("filter.status")}
      value={chosen.map(({ value }) => value).join(", ")}
      onChange={(choice: Filters | null) => address.setFilters({ ...NO_STATUS, ...choice })}
    >
      {(apply) => (
        <div className="-m-2">
          <ChoiceList name="status" address={address} clears={NO_STATUS} apply={apply} />
          <hr className="-mx-1 my-1" />
          {(["unresolved", "lost"] as const).map((name) => (
            <div key={name}>
              <FilterOption onSelect={() => apply({ [name]: "true" })}>
                <StatusBadge {...STATUS_LOOKS.failed}>
                  {name === "lost" ? logText("filter.lost") : t("unresolved.true")}
                </StatusBadge>
              </FilterOption>
              <p className="px-2 pb-1 text-xs text-muted">{t(`hint.${name}`)}</p>
            </div>
          ))}
        </div>
      )}
    </FilterChip>
  );
}
