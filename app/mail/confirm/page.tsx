import type { Metadata } from "next";
import type { ReactNode } from "react";
import { ContactLinkScreen } from "@/components/contacts/link-screen";

/** Leaves out Chasqui's icon. The page draws the brand's. */
export const metadata: Metadata = { icons: { icon: [] } };

export default function Page(): ReactNode {
  return <ContactLinkScreen purpose="confirm" />;
}
