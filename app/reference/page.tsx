export { ReferenceScreen as default } from "@/components/reference/reference-screen";
