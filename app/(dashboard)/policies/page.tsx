export { PoliciesScreen as default } from "@/components/policies/policies-screen";
