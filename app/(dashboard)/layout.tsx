export { Dashboard as default } from "@/components/shell/dashboard";
