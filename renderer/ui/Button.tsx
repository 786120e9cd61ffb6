import { LoaderCircle, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';

export interface ButtonProps extends ComponentProps<'button'> {
  look?: 'primary' | 'danger' | 'plain';
  small?: boolean;
  icon?: LucideIcon;
  /** Shows a spinner and ignores clicks, but keeps the focus, which `disabled` would drop. */
  busy?: boolean;
}

export function Button({ look, small, icon: Icon, busy, onClick, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={['button', look, small && 'small'].filter(Boolean).join(' ')}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    >
      {busy ? <LoaderCircle className="spin" /> : Icon && <Icon />}
      {children}
    </button>
  );
}
