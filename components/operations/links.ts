import { useBasePath } from "@/lib/client/requests/api-provider";

/** Makes the address of an operation, in the dashboard or the portal. */
export function useOperationLink(): (id: string) => string {
  const basePath = useBasePath();
  return (operation) => `${basePath}/operations?${new URLSearchParams({ operation })}`;
}
