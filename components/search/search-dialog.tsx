import { LoaderCircle, Search, X } from "lucide-react";
import { Dialog } from "radix-ui";
import { useEffect, useId, useRef, useState, type KeyboardEvent, type ReactNode } from "react";
import { IconButton } from "@/components/ui/button";
import { VERBATIM } from "@/components/ui/field";
import { ErrorNote } from "@/components/ui/states";
import { useSeesAllTenants } from "@/lib/client/caller";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import { commonMessages } from "@/lib/i18n/messages/ui/common";
import { searchMessages } from "@/lib/i18n/messages/ui/search";
import { Key } from "./key";
import { ResultList } from "./result-list";
import { useFindings, type Findings } from "./use-findings";

const STEPS: Partial<Record<string, number>> = { ArrowDown: 1, ArrowUp: -1 };

function Footer({ findings: { count, progress } }: { findings: Findings }): ReactNode {
  const t = useMessages(searchMessages);
  return (
    <div className="flex min-h-9 shrink-0 items-center gap-3 border-t px-4 py-1.5 text-xs text-muted">
      <p role="status" className="mr-auto">
        {progress === "done" ? t("count", { count }) : progress !== "idle" && t(progress)}
      </p>
      <p aria-hidden className="flex shrink-0 items-center gap-1.5 tap:hidden">
        <Key>↑↓</Key> {t("keys.move")} <Key>Enter</Key> {t("keys.open")} <Key>Esc</Key> {t("keys.close")}
      </p>
    </div>
  );
}

function NoResults({ findings: { progress, error } }: { findings: Findings }): ReactNode {
  const t = useMessages(searchMessages);
  if (progress === "idle") return <p className="px-4 py-6 text-pretty text-muted">{t("hint")}</p>;
  if (progress !== "done" || error) return null;
  return (
    <div className="px-4 py-6">
      <p className="font-medium">{t("none")}</p>
      <p className="text-pretty text-muted">{t("noneHint")}</p>
    </div>
  );
}

function SearchBody({ onClose }: { onClose: () => void }): ReactNode {
  const t = useMessages(searchMessages);
  const common = useMessages(commonMessages);
  const seesAllTenants = useSeesAllTenants();
  const listId = useId();
  const [text, setText] = useState("");
  const [chosenKey, setChosenKey] = useState<string>();
  const findings = useFindings(text.trim());
  const { groups, count, progress, error } = findings;
  const options = groups.flatMap((group) => group.options);
  // By key, so that the choice stays where it is while more results come.
  const active = options.find(({ key }) => key === chosenKey) ?? options[0];
  const activeId = active && `${listId}-${options.indexOf(active)}`;
  const isBusy = progress === "searching" || progress === "searchingPayloads";

  // After a paste, Enter usually comes before the answer. It then opens the first result when there is one.
  const awaitsResult = useRef(false);
  const isReady = progress !== "searching" && (count > 0 || !isBusy);
  useEffect(() => {
    if (!awaitsResult.current || !isReady) return;
    awaitsResult.current = false;
    if (count > 0 && activeId) document.getElementById(activeId)?.click();
  });

  function type(typed: string): void {
    awaitsResult.current = false;
    setText(typed);
    setChosenKey(undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.nativeEvent.isComposing) return;
    const step = STEPS[event.key];
    if (event.key === "Enter") {
      if (!isReady) awaitsResult.current = true;
      else if (activeId) document.getElementById(activeId)?.click();
    } else if (step && active) {
      const place = (options.indexOf(active) + step + options.length) % options.length;
      setChosenKey(options[place]?.key);
      document.getElementById(`${listId}-${place}`)?.scrollIntoView({ block: "nearest" });
    } else return;
    event.preventDefault();
  }

  return (
    <>
      <div className="flex shrink-0 items-center gap-2.5 border-b pr-2.5 pl-4 text-muted">
        {isBusy ? <LoaderCircle className="animate-spin" /> : <Search />}
        <input
          role="combobox"
          aria-label={t("title")}
          aria-autocomplete="list"
          aria-expanded={active !== undefined}
          aria-controls={active && listId}
          aria-activedescendant={activeId}
          placeholder={t(seesAllTenants ? "placeholder" : "placeholderOwn")}
          enterKeyHint="go"
          maxLength={LIMITS.urlLength}
          {...VERBATIM}
          value={text}
          onChange={(event) => type(event.target.value)}
          onKeyDown={onKeyDown}
          className="h-12 min-w-0 flex-1 text-base text-ellipsis text-ink outline-none placeholder:text-muted"
        />
        <IconButton icon={X} label={common("close")} onClick={onClose} />
      </div>
      {active ? (
        <ResultList id={listId} groups={groups} active={active} onPoint={setChosenKey} onLeave={onClose} />
      ) : (
        <NoResults findings={findings} />
      )}
      {error && (
        <div className="p-2">
          <ErrorNote error={error} />
        </div>
      )}
      <Footer findings={findings} />
    </>
  );
}

/** One box for everything. Unlike a form's dialog it has nothing to lose, so a click outside closes it. */
export function SearchDialog({ onClose }: { onClose: () => void }): ReactNode {
  const t = useMessages(searchMessages);
  const [opener] = useState(() => document.activeElement);
  return (
    <Dialog.Root open onOpenChange={onClose}>
      <Dialog.Portal>
        <Dialog.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-scrim p-3 sm:py-[10vh]">
          <Dialog.Content
            aria-describedby={undefined}
            onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus({ preventScroll: true })}
            className="flex max-h-full w-full max-w-2xl animate-appear flex-col overflow-clip rounded-lg border bg-surface shadow-lg outline-none"
          >
            <Dialog.Title className="sr-only">{t("open")}</Dialog.Title>
            <SearchBody onClose={onClose} />
          </Dialog.Content>
        </Dialog.Overlay>
      </Dialog.Portal>
    </Dialog.Root>
  );
}
