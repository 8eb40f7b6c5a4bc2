import { path } from "@/lib/client/requests/api-client";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import type { ApiKey, CreateApiKeyInput, CreatedApiKey } from "@/lib/contracts/access/api-keys";

export function useApiKeys(): PagedList<ApiKey> {
  return usePagedList("api-keys", "/v1/api-keys");
}

export function useWorkingKeysOf(operatorId: string): PagedList<ApiKey> {
  return usePagedList("api-keys", "/v1/api-keys", { created_by: operatorId, revoked: false });
}

export function useCreateApiKey(): Action<CreateApiKeyInput, CreatedApiKey> {
  return useAction(["api-keys"], (api, input, key) => api.send("POST", "/v1/api-keys", input, key));
}

export function useRevokeApiKey(id: string): Action<void, unknown> {
  return useAction(["api-keys", "audit-log", "operators"], (api) => api.send("DELETE", path`/v1/api-keys/${id}`));
}
