export { NotFoundScreen as default } from "@/components/shell/dead-ends";
