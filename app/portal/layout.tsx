import type { Metadata } from "next";

export { Portal as default } from "@/components/portal/portal";

/** Leaves out Chasqui's icon. The portal draws the brand's. */
export const metadata: Metadata = { icons: { icon: [] } };
