"use client";

import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { createContext, useEffect, useMemo, useState, type ReactNode } from "react";
import { createApiClient, type ApiClient, type ApiError, type Renew } from "./api-client";
import { usePreferences } from "@/lib/client/browser/preferences";
import { useProvided } from "@/lib/client/use-provided";

interface ApiProviderProps {
  /** A portal's bearer token. Without one, requests carry the operator's cookie. */
  token?: string;
  renew?: Renew;
  /** Where these screens are mounted, such as `/portal`. */
  basePath?: string;
  onUnauthorized?: (error: ApiError) => void;
  children: ReactNode;
}

const ApiContext = createContext<{ api: ApiClient; basePath: string } | null>(null);
const ReachableContext = createContext<boolean | null>(null);

function createQueryClient(): QueryClient {
  // The server may be on this very machine, so the browser's idea of being offline is ignored.
  const networkMode = "always";
  return new QueryClient({
    defaultOptions: {
      queries: { networkMode, retry: false },
      // What is sent or answered may be a password, a key or a link, so it goes when its form does.
      mutations: { networkMode, gcTime: 0 },
    },
  });
}

/** All that differs between the dashboard and a portal, as far as a screen is concerned. */
export function ApiProvider({ token, renew, basePath = "", onUnauthorized, children }: ApiProviderProps): ReactNode {
  const { locale } = usePreferences();
  const [queryClient] = useState(createQueryClient);
  const [reachable, setReachable] = useState(true);

  const connection = useMemo(() => {
    const api = createApiClient({
      locale,
      token,
      renew,
      onOutcome(error): void {
        setReachable(!error?.isOutage);
        if (error?.status === 401) onUnauthorized?.(error);
      },
    });
    return { api, basePath };
  }, [locale, token, renew, basePath, onUnauthorized]);

  // Answers hold translated text, and after an outage any of them may be old or missing.
  useEffect(() => {
    if (reachable) void queryClient.invalidateQueries(undefined, { cancelRefetch: false });
  }, [queryClient, locale, reachable]);

  return (
    <QueryClientProvider client={queryClient}>
      <ApiContext value={connection}>
        <ReachableContext value={reachable}>{children}</ReachableContext>
      </ApiContext>
    </QueryClientProvider>
  );
}

export function useApi(): ApiClient {
  return useProvided(ApiContext, "ApiProvider").api;
}

/** Goes before the path of every link between screens. */
export function useBasePath(): string {
  return useProvided(ApiContext, "ApiProvider").basePath;
}

export function useIsReachable(): boolean {
  return useProvided(ReachableContext, "ApiProvider");
}
