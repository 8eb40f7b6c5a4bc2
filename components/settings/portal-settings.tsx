import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Field, TextareaField } from "@/components/ui/field";
import { Form, SavedNote } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import { LoadingOrError } from "@/components/ui/states";
import { useAction } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import type { PortalSettings } from "@/lib/contracts/access/portal";
import { settingsMessages } from "@/lib/i18n/messages/ui/settings";
import { BrandPreview, ColorField, LogoField } from "./branding-fields";
import { SettingsColumn } from "./settings-column";

type Draft = Record<keyof PortalSettings, string>;

function draftOf({ name, logo, color, origins }: PortalSettings): Draft {
  return { name: name ?? "", logo: logo ?? "", color: color ?? "", origins: origins.join("\n") };
}

function settingsOf({ name, logo, color, origins }: Draft): PortalSettings {
  return {
    name: name.trim() || null,
    logo: logo || null,
    color: color.trim() || null,
    origins: origins.split(/[\s,]+/).filter(Boolean),
  };
}

function Editor({ saved }: { saved: PortalSettings }): ReactNode {
  const t = useMessages(settingsMessages);
  const save = useAction(["portal"], "PATCH /v1/portal-settings", {});
  const [draft, setDraft] = useState(() => draftOf(saved));
  const settings = settingsOf(draft);

  const edit =
    (field: keyof Draft) =>
    (value: string): void => {
      setDraft((current) => ({ ...current, [field]: value }));
      if (save.isSuccess) save.reset();
    };

  // The API names a bad origin by its place in the list.
  const complaint = save.error?.problem?.errors?.find(({ field }) => field.startsWith("origins"));
  const badOrigin = save.variables?.origins?.[Number(complaint?.field.match(/\d+/)?.[0])];

  return (
    <Form
      error={save.error}
      onSubmit={() => save.mutate(settings, { onSuccess: (stored) => setDraft(draftOf(stored)) })}
    >
      <Card title={t("portal.branding")} description={t("portal.brandingDescription")}>
        <div className="grid grid-cols-1 gap-x-10 gap-y-4 md:grid-cols-2">
          <div className="grid grid-cols-1 gap-4">
            <Field
              label={t("portal.name")}
              value={draft.name}
              onChange={(event) => edit("name")(event.target.value)}
              name="name"
              autoComplete="off"
            />
            <LogoField value={draft.logo} onChange={edit("logo")} />
            <ColorField value={draft.color} onChange={edit("color")} />
          </div>
          <BrandPreview {...settings} />
        </div>
      </Card>
      <Card title={t("portal.embedding")} description={t("portal.embeddingDescription")}>
        <TextareaField
          label={t("portal.origins")}
          hint={t("portal.originsHint")}
          placeholder="https://app.example.com"
          autoCapitalize="off"
          spellCheck={false}
          className="font-mono"
          value={draft.origins}
          onChange={(event) => edit("origins")(event.target.value)}
          error={badOrigin ? `${badOrigin}: ${complaint?.message}` : complaint?.message}
        />
      </Card>
      <FormError />
      <div className="flex items-center gap-3">
        <Button type="submit" variant="primary" busy={save.isPending}>
          {t("save")}
        </Button>
        <SavedNote shown={save.isSuccess} />
      </div>
    </Form>
  );
}

export function PortalSettingsForm(): ReactNode {
  // A form starts from these, so it never gets an old copy.
  const { data, error, refetch } = useRead("portal", "GET /v1/portal-settings", {}, { gcTime: 0 });
  const waiting = <LoadingOrError error={error} onRetry={refetch} />;
  return <SettingsColumn>{data ? <Editor saved={data} /> : waiting}</SettingsColumn>;
}
