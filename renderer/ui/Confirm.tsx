import { useMutation } from '@tanstack/react-query';
import { type ReactNode, useEffect, useId, useRef } from 'react';
import { Button } from './Button.tsx';
import { ErrorNotice } from './tones.tsx';

interface ConfirmProps {
  title: string;
  /** The label of the button that goes ahead. */
  verb: string;
  look?: 'primary' | 'danger';
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm: () => unknown;
  onClose: () => void;
  children: ReactNode;
}

export function Confirm({ title, verb, look = 'danger', onConfirm, onClose, children }: ConfirmProps): ReactNode {
  const id = useId();
  const dialog = useRef<HTMLDialogElement>(null);
  const close = (): void => dialog.current?.close();
  const confirm = useMutation({ mutationFn: async () => onConfirm(), onSuccess: close });
  useEffect(() => dialog.current?.showModal(), []);
  return (
    <dialog ref={dialog} aria-labelledby={id} onClose={onClose}>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          confirm.mutate();
        }}
      >
        <h2 id={id}>{title}</h2>
        {children}
        <ErrorNotice error={confirm.error} />
        <footer className="row">
          <Button onClick={close}>Cancel</Button>
          <Button type="submit" look={look} busy={confirm.isPending}>
            {verb}
          </Button>
        </footer>
      </form>
    </dialog>
  );
}
