export { OperationsScreen as default } from "@/components/operations/operations-screen";
