"use client";

import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Field, Form } from "@/components/ui/field";
import { ErrorNote } from "@/components/ui/states";
import { Callout } from "@/components/ui/status";
import type { ApiError } from "@/lib/client/api-client";
import { useSetup, useSignIn } from "@/lib/client/api/session";
import { addressAfterSignIn } from "@/lib/client/sign-in-address";
import { useMessages } from "@/lib/client/use-messages";
import { authMessages } from "@/lib/i18n/messages/ui/auth";
import { AuthCard } from "./auth-layout";

function Refusal({ error }: { error: ApiError | null }): ReactNode {
  const t = useMessages(authMessages);
  if (error?.status !== 401 && error?.status !== 429) return <ErrorNote error={error} fields={["email", "password"]} />;
  return (
    <Callout role="alert" tone="danger" icon={CircleAlert}>
      {t(error.status === 401 ? "signIn.wrong" : "signIn.tooMany")}
    </Callout>
  );
}

export function SignInScreen(): ReactNode {
  const t = useMessages(authMessages);
  const setup = useSetup();
  const signIn = useSignIn();

  function submit({ email = "", password = "" }: Record<string, string>): void {
    signIn.mutate({ email, password }, { onSuccess: () => location.replace(addressAfterSignIn(location)) });
  }

  if (setup.data?.needs_operator) {
    return (
      <AuthCard title={t("noOperator.title")} description={t("noOperator.description")}>
        <CodeBlock>{location.origin}/welcome#…</CodeBlock>
        <p className="text-muted">{t("noOperator.lost")}</p>
      </AuthCard>
    );
  }

  return (
    <AuthCard title={t("signIn.title")} description={t("signIn.description")}>
      <Form onSubmit={submit}>
        <Field
          label={t("email")}
          name="email"
          type="email"
          autoComplete="username"
          autoFocus
          error={signIn.error?.messageFor("email")}
        />
        <Field
          label={t("password")}
          name="password"
          type="password"
          autoComplete="current-password"
          error={signIn.error?.messageFor("password")}
        />
        <Refusal error={signIn.error} />
        <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess}>
          {t("signIn.title")}
        </Button>
      </Form>
      <details className="text-xs text-muted">
        <summary className="mx-auto w-fit list-none rounded-sm hover:text-ink">{t("signIn.forgot")}</summary>
        <p className="mt-3 mb-2">{t("signIn.forgotHelp")}</p>
        <CodeBlock className="text-ink">npm run chasqui -- reset-password you@example.com</CodeBlock>
      </details>
    </AuthCard>
  );
}
