import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Form } from "@/components/ui/field";
import { ErrorNote } from "@/components/ui/states";
import type { Action } from "@/lib/client/use-action";

interface RemovalProps {
  verb: string;
  /** The verb with its object: the dialog's title, and the button's name among others like it. */
  title: string;
  consequence: string;
  action: Action<void, unknown>;
}

/** A row's button for what cannot be undone, which asks first. */
export function Removal({ verb, title, consequence, action }: RemovalProps): ReactNode {
  const [asking, setAsking] = useState(false);

  function close(): void {
    setAsking(false);
    action.reset();
  }

  return (
    <>
      <Button size="sm" aria-label={title} onClick={() => setAsking(true)}>
        {verb}
      </Button>
      {asking && (
        <Dialog title={title} description={consequence} onClose={close}>
          <Form onSubmit={() => action.mutate(undefined, { onSuccess: close })}>
            <ErrorNote error={action.error} />
            <DialogActions variant="danger" busy={action.isPending}>
              {verb}
            </DialogActions>
          </Form>
        </Dialog>
      )}
    </>
  );
}
