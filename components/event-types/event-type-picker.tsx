import { Plus, X } from "lucide-react";
import { useState, type FocusEvent, type KeyboardEvent, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Choice } from "@/components/ui/choices";
import { Input, Labelled, VERBATIM } from "@/components/ui/field";
import { MoreButton } from "@/components/ui/more-button";
import { ErrorNote } from "@/components/ui/states";
import { OPERATOR_TENANT } from "@/lib/client/alerts";
import { useEventTypes } from "@/lib/client/api/event-types";
import { useMessages } from "@/lib/client/use-messages";
import { eventTypeMessages } from "@/lib/i18n/messages/ui/event-types";
import { useAlertTypes } from "./use-alert-types";

interface EventTypePickerProps {
  label: string;
  value: string[];
  onChange: (value: string[]) => void;
  tenantId?: string;
}

/** The groups that a type is in: `a.b/c` gives `a.*` and `a.b/*`. */
function prefixesOf(type: string): string[] {
  return Array.from(type.matchAll(/[.:/]/g), ({ index }) => `${type.slice(0, index + 1)}*`);
}

/** Chooses from the catalogue, by type or by prefix, and takes any type or filter that is typed. */
export function EventTypePicker({ label, value, onChange, tenantId }: EventTypePickerProps): ReactNode {
  const t = useMessages(eventTypeMessages);
  const [text, setText] = useState("");
  const typed = text.trim();
  const search = typed.replace(/^\*|\*$/g, "");
  const catalogue = useEventTypes(search, tenantId?.trim());
  const alertTypes = useAlertTypes().filter(({ name }) => name.includes(search));
  const isForAlerts = tenantId === OPERATOR_TENANT;
  const types = isForAlerts ? alertTypes : catalogue.data;
  const options = new Map(
    types?.flatMap(({ name, description }) => [
      ...prefixesOf(name).map((prefix) => [prefix, t("picker.prefix", { start: prefix.slice(0, -1) })] as const),
      [name, description] as const,
    ]),
  );

  function toggle(filter: string): void {
    onChange(value.includes(filter) ? value.filter((other) => other !== filter) : [...value, filter]);
    if (filter === typed) setText("");
  }

  function addTyped(): void {
    onChange([...new Set([...value, ...typed.split(/\s*,\s*/).filter(Boolean)])]);
    setText("");
  }

  function addOnEnter(event: KeyboardEvent): void {
    if (event.key !== "Enter") return;
    event.preventDefault();
    addTyped();
  }

  // A type that was typed and left there would otherwise be saved as "every type".
  function addOnLeaving(event: FocusEvent): void {
    const left = event.relatedTarget !== null && !event.currentTarget.contains(event.relatedTarget);
    if (left && value.length === 0 && /\*|[_.:/ -]\w/.test(typed)) addTyped();
  }

  return (
    <Labelled label={label} name="event_types" hint={t("picker.hint")}>
      {(control) => (
        <div onBlur={addOnLeaving} className="grid grid-cols-1 rounded-md border">
          <div className="flex flex-wrap gap-1 px-2 pt-2">
            {value.length === 0 && <span className="px-0.5 leading-6 text-muted">{t("picker.all")}</span>}
            {value.map((filter) => (
              <button
                key={filter}
                type="button"
                aria-label={t("picker.remove", { name: filter })}
                onClick={() => toggle(filter)}
                className="flex h-6 max-w-full items-center gap-1 rounded-sm bg-accent-soft px-1.5 text-accent"
              >
                <code className="truncate text-xs">{filter}</code>
                <X className="size-3" />
              </button>
            ))}
          </div>
          <div className="p-2">
            <Input
              {...control}
              placeholder={t("picker.placeholder")}
              {...VERBATIM}
              value={text}
              onChange={(event) => setText(event.target.value)}
              onKeyDown={addOnEnter}
            />
          </div>
          <div tabIndex={-1} className="grid h-36 content-start gap-1.5 overflow-y-auto border-t p-2.5 outline-none">
            <ErrorNote error={catalogue.error} />
            {[...options].map(([name, description]) => (
              <Choice
                key={name}
                type="checkbox"
                checked={value.includes(name)}
                onChange={() => toggle(name)}
                label={
                  <>
                    <code className="mr-1 text-xs">{name}</code>{" "}
                    <span className="text-xs font-normal text-muted">{description}</span>
                  </>
                }
              />
            ))}
            {typed && !options.has(typed) && (
              <Button icon={Plus} size="sm" variant="ghost" onClick={addTyped} className="min-w-0 justify-start">
                <span className="truncate">{t("picker.add", { name: typed })}</span>
              </Button>
            )}
            {!typed && types?.length === 0 && <p className="text-muted">{t("picker.empty")}</p>}
            {!isForAlerts && (
              <MoreButton list={catalogue} size="sm">
                {t("picker.more")}
              </MoreButton>
            )}
          </div>
        </div>
      )}
    </Labelled>
  );
}
