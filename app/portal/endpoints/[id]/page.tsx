export { EndpointScreen as default } from "@/components/endpoints/endpoint-screen";
