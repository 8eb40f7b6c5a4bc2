import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import { NuqsAdapter } from "nuqs/adapters/next/app";
import type { ReactNode } from "react";
import { FocusKeeper } from "@/components/ui/focus-keeper";
import { TooltipProvider } from "@/components/ui/tooltip";
import { PreferencesProvider } from "@/lib/client/browser/preferences";
import "./globals.css";
import { readCookiePrefix, readPreferences } from "./read-preferences";

export const metadata: Metadata = { robots: { index: false } };

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const cookiePrefix = await readCookiePrefix();
  const preferences = await readPreferences(cookiePrefix);
  return (
    <html
      lang={preferences.locale}
      data-theme={preferences.theme}
      className={`${GeistSans.variable} ${GeistMono.variable}`}
    >
      <body>
        <FocusKeeper />
        <PreferencesProvider initial={preferences} cookiePrefix={cookiePrefix}>
          <NuqsAdapter>
            <TooltipProvider>{children}</TooltipProvider>
          </NuqsAdapter>
        </PreferencesProvider>
      </body>
    </html>
  );
}
