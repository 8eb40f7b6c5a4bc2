export { PortalNotFound as default } from "@/components/portal/dead-ends";
