import type { ReactNode } from "react";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, TextareaField, VERBATIM } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { JsonField, useJsonInput } from "@/components/ui/json-field";
import { ErrorNote } from "@/components/ui/states";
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
      <Form onSubmit={submit}>
        {!entry && (
          <Field
            name="name"
            label={t("name")}
            hint={t("nameHint")}
            {...VERBATIM}
            error={taken ?? save.error?.messageFor("name")}
          />
        )}
        <TextareaField
          name="description"
          rows={2}
          label={t("description")}
          hint={t("descriptionHint")}
          defaultValue={entry?.description}
          error={save.error?.messageFor("description")}
        />
        <JsonField
          {...example.field}
          rows={6}
          label={t("example")}
          hint={t("exampleHint")}
          error={save.error?.messageFor("example")}
        />
        <JsonField
          {...schema.field}
          rows={6}
          label={t("schema")}
          hint={t("schemaHint")}
          error={save.error?.messageFor("schema")}
        />
        {!taken && <ErrorNote error={save.error} fields={["name", "description", "example", "schema"]} />}
        <DialogActions busy={save.isPending}>{t("save")}</DialogActions>
      </Form>
    </Dialog>
  );
}
