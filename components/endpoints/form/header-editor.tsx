import { Plus, Trash2 } from "lucide-react";
import { useState, type ReactNode } from "react";
import { Button, IconButton } from "@/components/ui/button";
import { Field, VERBATIM } from "@/components/ui/field";
import { useRefusal } from "@/components/ui/form-error";
import { useMessages } from "@/lib/client/use-messages";
import { LIMITS } from "@/lib/contracts/common/limits";
import { endpointFormMessages } from "@/lib/i18n/messages/ui/endpoint-form";

interface HeaderRow {
  key: number;
  name: string;
  value: string;
  /** Of a stored header. Sending it back keeps the stored value. */
  mask?: string;
}

interface HeaderDraft {
  rows: HeaderRow[];
  /** Null goes back to the stored headers. */
  setRows: (rows: HeaderRow[] | null) => void;
  headers: Record<string, string>;
  /** A JSON object cannot carry these to the API, so they are refused here. */
  repeated: HeaderRow[];
}

/** As the API names it in a complaint. */
function fieldOf(name: string): string {
  return /[^\w$]/.test(name) ? `headers[${JSON.stringify(name)}]` : `headers.${name}`;
}

export function useHeaderDraft(stored: Record<string, string> = {}): HeaderDraft {
  const [edited, setRows] = useState<HeaderRow[] | null>(null);
  const rows = edited ?? Object.entries(stored).map(([name, mask], key) => ({ key, name, value: "", mask }));
  const filled = rows.filter(({ name, value }) => name.trim() || value);
  const names = filled.map(({ name }) => name.trim());
  return {
    rows,
    setRows,
    headers: Object.fromEntries(filled.map(({ name, value, mask }) => [name.trim(), value || (mask ?? "")])),
    repeated: filled.filter(({ name }, place) => names.indexOf(name.trim()) < place),
  };
}

interface HeaderEditorProps {
  draft: HeaderDraft;
  onRemove?: () => void;
}

export function HeaderEditor({ draft, onRemove }: HeaderEditorProps): ReactNode {
  const t = useMessages(endpointFormMessages);
  const error = useRefusal();
  const { rows, setRows, repeated } = draft;
  const change = (row: HeaderRow, changes: Partial<HeaderRow>): void =>
    setRows(rows.map((each) => (each === row ? { ...row, ...changes } : each)));
  const add = (): void => setRows([...rows, { key: (rows.at(-1)?.key ?? 0) + 1, name: "", value: "" }]);

  // The API has one field for a header's name and its value.
  function complaintsAbout(row: HeaderRow): { name?: string; value?: string } {
    if (repeated.includes(row)) return { name: t("headers.repeated") };
    const message = error?.messageFor(fieldOf(row.name.trim()));
    const isBadValue = /[^\t -~]/.test(row.value) || row.value.length > LIMITS.headerValueLength;
    return isBadValue ? { value: message } : { name: message };
  }

  return (
    <div className="grid grid-cols-1 gap-3">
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
            placeholder={row.mask && t("headers.kept")}
            error={complaintsAbout(row).value}
            onChange={(event) => change(row, { value: event.target.value })}
            className="font-mono text-xs"
          />
          <IconButton
            icon={Trash2}
            label={t("headers.remove", { name: row.name })}
            onClick={() => {
              setRows(rows.filter((each) => each !== row));
              onRemove?.();
            }}
            className="mt-7.5"
          />
        </div>
      ))}
      <Button icon={Plus} size="sm" onClick={add} className="justify-self-start">
        {t("headers.add")}
      </Button>
    </div>
  );
}
