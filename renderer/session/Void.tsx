import { Ban } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Decision } from '#shared/record.ts';
import { Button } from '../ui/Button.tsx';
import { Confirm } from '../ui/Confirm.tsx';
import { Input } from '../ui/fields.tsx';

export function Void({ decision, onVoided }: { decision: Decision; onVoided: (effects: string[]) => void }): ReactNode {
  const [reason, setReason] = useState<string>();
  const { job, session_date } = decision;
  const confirm = async (): Promise<void> => {
    const { message, effects } = await nightdesk.decision.void({ job, session_date, reason: reason || undefined });
    onVoided([message, ...effects]);
  };
  return (
    <>
      {!decision.voided_at && (
        <Button small icon={Ban} onClick={() => setReason('')}>
          Void…
        </Button>
      )}
      {reason !== undefined && (
        <Confirm
          title="Void this decision?"
          verb="Void decision"
          onConfirm={confirm}
          onClose={() => setReason(undefined)}
        >
          <p>
            It stays on record and the session stays closed, so no other decision can replace it. Unsent steps are
            dropped, and sent ones are undone where they can be. A void cannot be taken back.
          </p>
          <Input label="Reason (optional)" maxLength={2000} value={reason} onChange={setReason} />
        </Confirm>
      )}
    </>
  );
}
