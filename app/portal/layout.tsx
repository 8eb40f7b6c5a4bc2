export { Portal as default } from "@/components/portal/portal";
