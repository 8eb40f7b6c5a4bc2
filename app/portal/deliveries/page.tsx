export { DeliveriesScreen as default } from "@/components/deliveries/deliveries-screen";
