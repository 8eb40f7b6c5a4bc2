"use client";

export { PortalCrash as default } from "@/components/portal/dead-ends";
