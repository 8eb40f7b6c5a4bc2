export { EventTypesScreen as default } from "@/components/event-types/event-types-screen";
