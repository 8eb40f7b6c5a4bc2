export { WelcomeScreen as default } from "@/components/auth/welcome-screen";
