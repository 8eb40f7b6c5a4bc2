import type { ReactNode } from "react";
import type { ButtonProps } from "./button";
import { DeleteDialog, type DeleteQuestion } from "./delete-dialog";
import { DialogButton } from "./dialog";

interface RemovalProps extends DeleteQuestion {
  onRemoved?: () => void;
  button?: ButtonProps;
}

/** Alone at the far end of a panel's buttons, its verb is name enough. */
export const IN_PANEL: ButtonProps = { variant: "ghost", className: "ml-auto", "aria-label": undefined };

/** A button for what cannot be undone, which asks first. The title names it among others like it. */
export function Removal({ onRemoved, button, ...question }: RemovalProps): ReactNode {
  function ask(close: () => void): ReactNode {
    function onDeleted(): void {
      close();
      onRemoved?.();
    }
    return <DeleteDialog {...question} onDeleted={onDeleted} onClose={close} />;
  }

  return (
    <DialogButton size="sm" aria-label={question.title} dialog={ask} {...button}>
      {question.verb}
    </DialogButton>
  );
}
