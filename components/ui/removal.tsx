import { useState, type ReactNode } from "react";
import { Button, type ButtonProps } from "./button";
import { DeleteDialog, type DeleteQuestion } from "./delete-dialog";

interface RemovalProps extends DeleteQuestion {
  onRemoved?: () => void;
  button?: ButtonProps;
}

/** Alone at the far end of a panel's buttons, its verb is name enough. */
export const IN_PANEL: ButtonProps = { variant: "ghost", className: "ml-auto", "aria-label": undefined };

/** A button for what cannot be undone, which asks first. The title names it among others like it. */
export function Removal({ onRemoved, button, ...question }: RemovalProps): ReactNode {
  const [asking, setAsking] = useState(false);

  const close = (): void => setAsking(false);

  return (
    <>
      <Button size="sm" aria-label={question.title} onClick={() => setAsking(true)} {...button}>
        {question.verb}
      </Button>
      {asking && (
        <DeleteDialog
          {...question}
          onDeleted={() => {
            close();
            onRemoved?.();
          }}
          onClose={close}
        />
      )}
    </>
  );
}
