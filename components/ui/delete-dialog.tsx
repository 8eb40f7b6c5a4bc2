import type { ReactNode } from "react";
import type { Action } from "@/lib/client/requests/use-action";
import { Dialog, DialogActions } from "./dialog";
import { Form } from "./form";

export interface DeleteQuestion {
  title: string;
  consequence: string;
  verb: string;
  action: Action<void, unknown>;
}

interface DeleteDialogProps extends DeleteQuestion {
  onDeleted: () => void;
  onClose: () => void;
  /** Further choices. */
  children?: ReactNode;
}

/** Asks before what cannot be undone. */
export function DeleteDialog(props: DeleteDialogProps): ReactNode {
  const { title, consequence, verb, action, onDeleted, onClose, children } = props;
  function close(): void {
    action.reset();
    onClose();
  }
  return (
    <Dialog title={title} description={consequence} onClose={close}>
      <Form error={action.error} onSubmit={() => action.mutate(undefined, { onSuccess: onDeleted })}>
        {children}
        <DialogActions variant="danger" busy={action.isPending}>
          {verb}
        </DialogActions>
      </Form>
    </Dialog>
  );
}
