"use client";

import type { Body } from "@/lib/client/requests/operations";
import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { FormError } from "@/components/ui/form-error";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { useFragment } from "@/lib/client/browser/browser-state";
import { useApi } from "@/lib/client/requests/api-provider";
import { isRefusal, useCustomAction, type Action } from "@/lib/client/requests/use-action";
import { useMessages } from "@/lib/client/use-messages";
import { authMessages } from "@/lib/i18n/messages/ui/auth";
import { AuthCard } from "./auth-layout";

function UnusableLink({ why }: { why: "expired" | "incomplete" }): ReactNode {
  const t = useMessages(authMessages);
  return (
    <AuthCard title={t(`${why}.title`)} description={t(`${why}.description`)}>
      <Button asChild size="lg">
        <a href="/sign-in">{t("signIn.title")}</a>
      </Button>
    </AuthCard>
  );
}

/** Uses the link up, and signs in. */
function useRedeem(): Action<Body<"POST /v1/operator-links/redeem">, void> {
  return useCustomAction([], async (api, fields, _key, isInDoubt) => {
    await api.send("POST /v1/operator-links/redeem", {}, fields).catch((error: unknown) => {
      // The try that got no answer may be what used it up.
      if (!isInDoubt || !isRefusal(error, "link_expired")) throw error;
    });
    // The link is spent by now, so if signing in fails, the way on is the sign-in page.
    await api.send("POST /api/auth/sign-in/email", {}, { email: fields.email ?? "", password: fields.password }).then(
      () => location.replace("/"),
      () => location.replace("/sign-in"),
    );
  });
}

function LinkForm({ token }: { token: string }): ReactNode {
  const t = useMessages(authMessages);
  const api = useApi();
  const link = useQuery({
    queryKey: ["operator-link", token],
    queryFn: () => api.send("POST /v1/operator-links/inspect", {}, { token }),
    staleTime: "static",
  });
  const redeem = useRedeem();

  if ((redeem.error ?? link.error)?.problem?.code === "link_expired") return <UnusableLink why="expired" />;
  if (!link.data) return link.error ? <ErrorState error={link.error} onRetry={link.refetch} /> : <LoadingState />;
  const { purpose, role, email: knownEmail } = link.data;

  function submit({ name, email, password = "" }: Record<string, string>): void {
    redeem.mutate({ token, name, email, password });
  }

  return (
    <AuthCard title={t(`${purpose}.title`)} description={t(`${purpose}.description`, { role })}>
      <Form error={redeem.error} onSubmit={submit}>
        {purpose !== "password_reset" && <Field label={t("name")} name="name" autoComplete="name" autoFocus />}
        <Field
          label={t("email")}
          name="email"
          type="email"
          autoComplete="username"
          defaultValue={knownEmail ?? ""}
          readOnly={knownEmail !== null}
        />
        <Field
          label={t("password")}
          name="password"
          type="password"
          autoComplete="new-password"
          autoFocus={purpose === "password_reset"}
          hint={t("passwordHint")}
        />
        <FormError />
        <Button type="submit" variant="primary" size="lg" busy={redeem.isPending || redeem.isSuccess}>
          {t(`${purpose}.action`)}
        </Button>
      </Form>
    </AuthCard>
  );
}

/** Where every one-time link leads: the first operator's, an invitation and a password reset. */
export function WelcomeScreen(): ReactNode {
  const token = useFragment();
  if (token === null) return <LoadingState />;
  return token === "" ? <UnusableLink why="incomplete" /> : <LinkForm key={token} token={token} />;
}
