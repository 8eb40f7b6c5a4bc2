import { Plus, Trash2 } from "lucide-react";
import { useRef, type ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Field, VERBATIM } from "@/components/ui/field";
import { goToComplaint } from "@/components/ui/form";
import { useRefusal } from "@/components/ui/form-error";
import { useSubmitCheck } from "@/components/ui/submit-check";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";
import { filledRows, type HeaderRow } from "./endpoint-draft";

/** As the API names it in a complaint. */
function fieldOf(name: string): string {
  return /[^\w$]/.test(name) ? `headers[${JSON.stringify(name)}]` : `headers.${name}`;
}

interface HeaderEditorProps {
  rows: HeaderRow[];
  onChange: (rows: HeaderRow[]) => void;
  /** Says what becomes of a stored header whose value is left empty, if it is not kept. */
  ifLeftEmpty?: string;
}

export function HeaderEditor({ rows, onChange, ifLeftEmpty }: HeaderEditorProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const error = useRefusal();
  const editor = useRef<HTMLDivElement>(null);
  const names = filledRows(rows).map(({ name }) => name.trim());
  const repeated = filledRows(rows).filter(({ name }, place) => names.indexOf(name.trim()) < place);

  // A JSON object cannot carry a name twice, so the API would never hear of it.
  useSubmitCheck(() => {
    if (repeated.length > 0) goToComplaint(editor.current);
    return repeated.length === 0;
  });

  const change = (row: HeaderRow, changes: Partial<HeaderRow>): void =>
    onChange(rows.map((each) => (each === row ? { ...row, ...changes } : each)));
  const add = (): void => onChange([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: "", value: "" }]);

  // The API has one field for a header's name and its value.
  function complaintsAbout(row: HeaderRow): { name?: string; value?: string } {
    if (repeated.includes(row)) return { name: t("headers.repeated") };
    const message = error?.messageFor(fieldOf(row.name.trim()));
    const isBlank = row.value.trim() === "" && row.name.trim() !== "";
    const isBadValue = isBlank || /[^\t -~]/.test(row.value) || row.value.length > LIMITS.headerValueLength;
    return isBadValue ? { value: message } : { name: message };
  }

  return (
    <div ref={editor} className="grid grid-cols-1 gap-3">
      {rows.map((row) => (
        <div key={row.key} className="grid grid-cols-[minmax(0,1fr)_minmax(0,1fr)_auto] items-start gap-2">
          <Field
            {...VERBATIM}
            label={t("headers.name")}
            value={row.name}
            readOnly={row.mask !== undefined}
            autoFocus={row.name === ""}
            onChange={(event) => change(row, { name: event.target.value })}
            error={complaintsAbout(row).name}
            className="font-mono text-xs"
          />
          <Field
            {...VERBATIM}
            label={t("headers.value")}
            value={row.value}
            placeholder={row.mask && (ifLeftEmpty ?? t("headers.kept"))}
            error={complaintsAbout(row).value}
            onChange={(event) => change(row, { value: event.target.value })}
            className="font-mono text-xs"
          />
          <IconButton
            icon={Trash2}
            label={t("headers.remove", { name: row.name })}
            onClick={() => onChange(rows.filter((each) => each !== row))}
            className="mt-7.5"
          />
        </div>
      ))}
      <Button repeats icon={Plus} size="sm" onClick={add} className="justify-self-start">
        {t("headers.add")}
      </Button>
    </div>
  );
}
