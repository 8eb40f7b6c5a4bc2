import { useState, type ReactNode } from "react";
import { Button } from "./button";
import { DeleteDialog, type DeleteQuestion } from "./delete-dialog";

interface RemovalProps extends DeleteQuestion {
  onRemoved?: () => void;
  className?: string;
}

/** A button for what cannot be undone, which asks first. The title names it among others like it. */
export function Removal({ onRemoved, className, ...question }: RemovalProps): ReactNode {
  const [asking, setAsking] = useState(false);

  const close = (): void => setAsking(false);

  return (
    <>
      <Button size="sm" aria-label={question.title} onClick={() => setAsking(true)} className={className}>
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
