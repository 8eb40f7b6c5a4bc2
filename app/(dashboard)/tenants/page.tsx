export { TenantsScreen as default } from "@/components/tenants/tenants-screen";
