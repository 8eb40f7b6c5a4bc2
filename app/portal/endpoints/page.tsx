export { EndpointsScreen as default } from "@/components/endpoints/endpoints-screen";
