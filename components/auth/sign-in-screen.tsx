"use client";

import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import { addressAfterSignIn } from "@/lib/client/browser/sign-in-address";
import { useAction } from "@/lib/client/requests/use-action";
import { useRead } from "@/lib/client/requests/use-read";
import { useMessages } from "@/lib/client/use-messages";
import { authMessages } from "@/lib/i18n/messages/ui/auth";
import { AuthCard } from "./auth-layout";
import { ForgotPassword } from "./forgot-password";

export function SignInScreen(): ReactNode {
  const t = useMessages(authMessages);
  const setup = useRead("service", "GET /v1/setup", {});
  const signIn = useAction([], "POST /api/auth/sign-in/email", {});
  const [forgot, setForgot] = useState(false);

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

  if (forgot) return <ForgotPassword onBack={() => setForgot(false)} />;

  return (
    <AuthCard title={t("signIn.title")} description={t("signIn.description")}>
      <Form error={signIn.error} onSubmit={submit}>
        <Field label={t("email")} name="email" type="email" autoComplete="username" autoFocus />
        <Field label={t("password")} name="password" type="password" autoComplete="current-password" />
        <FormError />
        <Button type="submit" variant="primary" size="lg" busy={signIn.isPending || signIn.isSuccess}>
          {t("signIn.title")}
        </Button>
      </Form>
      {setup.data?.sends_mail ? (
        <button
          type="button"
          className="mx-auto rounded-sm text-xs text-muted hover:text-ink"
          onClick={() => setForgot(true)}
        >
          {t("signIn.forgot")}
        </button>
      ) : (
        <details className="text-xs text-muted">
          <summary className="mx-auto w-fit list-none rounded-sm hover:text-ink">{t("signIn.forgot")}</summary>
          <p className="mt-3 mb-2">{t("signIn.forgotHelp")}</p>
          <CodeBlock className="text-ink">reset-password you@example.com</CodeBlock>
        </details>
      )}
    </AuthCard>
  );
}
