import { path } from "@/lib/client/requests/api-client";
import { useAction, type Action } from "@/lib/client/requests/use-action";
import { usePagedList, type PagedList } from "@/lib/client/requests/use-paged-list";
import type {
  ChangeOperatorInput,
  CreatedInvitation,
  Invitation,
  InviteInput,
  Operator,
} from "@/lib/contracts/access/operators";

export function useOperators(): PagedList<Operator> {
  return usePagedList("operators", "/v1/operators");
}

export function useInvitations(): PagedList<Invitation> {
  return usePagedList("operators", "/v1/operator-invitations");
}

export function useInviteOperator(): Action<InviteInput, CreatedInvitation> {
  return useAction(["operators"], (api, input, key) => api.send("POST", "/v1/operator-invitations", input, key));
}

export function useWithdrawInvitation(id: string): Action<void, unknown> {
  return useAction(["operators"], (api) => api.send("DELETE", path`/v1/operator-invitations/${id}`));
}

/** After changing their own role, the caller may no longer be allowed the list. */
export function useChangeRole(id: string, isCaller: boolean): Action<ChangeOperatorInput, Operator> {
  return useAction(["me", ...(isCaller ? [] : ["operators", "api-keys"])], (api, input) =>
    api.send("PATCH", path`/v1/operators/${id}`, input),
  );
}

export function useRemoveOperator(id: string, revokeKeys: string[]): Action<void, unknown> {
  const route = path`/v1/operators/${id}?revoke_keys=${revokeKeys.join(",")}`;
  return useAction(["operators", "api-keys"], (api) => api.send("DELETE", route));
}
