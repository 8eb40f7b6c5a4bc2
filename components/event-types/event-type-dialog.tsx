import type { ReactNode } from "react";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, TextareaField, VERBATIM } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { JsonField, useJsonInput } from "@/components/ui/json-field";
import { useSaveEventType, type EventTypeText } from "@/lib/client/api/event-types";
import { useMessages } from "@/lib/client/use-messages";
import { eventTypeMessages } from "@/lib/i18n/messages/ui/event-types";

interface EventTypeDialogProps {
  /** Without one, a new type is declared. */
  entry?: EventTypeText;
  onSaved?: (name: string) => void;
  onClose: () => void;
}

export function EventTypeDialog({ entry, onSaved, onClose }: EventTypeDialogProps): ReactNode {
  const t = useMessages(eventTypeMessages);
  const save = useSaveEventType();
  const example = useJsonInput(entry?.example ?? "", { optional: true });
  const schema = useJsonInput(entry?.schema ?? "", { optional: true });
  const taken = save.error?.problem?.code === "event_type_exists" && !entry ? save.error.message : undefined;

  function submit({ name = "", description = "" }: Record<string, string>): void {
    if (!example.check() || !schema.check()) return;
    const texts = { example: example.text.trim() || null, schema: schema.text.trim() || null };
    save.mutate(
      { name: entry?.name ?? name.trim(), declared: entry?.declared ?? false, description, ...texts },
      {
        onSuccess(saved): void {
          onClose();
          onSaved?.(saved.name);
        },
      },
    );
  }

  return (
    <Dialog wide title={entry ? t("editTitle", { name: entry.name }) : t("add")} onClose={onClose}>
      <Form error={save.error} onSubmit={submit}>
        {!entry && <Field name="name" label={t("name")} hint={t("nameHint")} {...VERBATIM} error={taken} />}
        <TextareaField
          name="description"
          rows={2}
          label={t("description")}
          hint={t("descriptionHint")}
          defaultValue={entry?.description}
        />
        <JsonField {...example.field} rows={6} label={t("example")} hint={t("exampleHint")} name="example" />
        <JsonField {...schema.field} rows={6} label={t("schema")} hint={t("schemaHint")} name="schema" />
        <DialogActions busy={save.isPending}>{t("save")}</DialogActions>
      </Form>
    </Dialog>
  );
}
