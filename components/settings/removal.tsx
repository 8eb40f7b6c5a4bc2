import { useState, type ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { DeleteDialog, type DeleteQuestion } from "@/components/ui/delete-dialog";

/** A row's button for what cannot be undone, which asks first. The title names it among others like it. */
export function Removal(question: DeleteQuestion): ReactNode {
  const [asking, setAsking] = useState(false);

  const close = (): void => setAsking(false);

  return (
    <>
      <Button size="sm" aria-label={question.title} onClick={() => setAsking(true)}>
        {question.verb}
      </Button>
      {asking && <DeleteDialog {...question} onDeleted={close} onClose={close} />}
    </>
  );
}
