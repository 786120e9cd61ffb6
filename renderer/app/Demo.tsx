import { type UseMutationResult, useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import { FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { desktopQuery } from './queries.ts';
import { navigate } from './route.ts';

export function useDemoSwitch(): UseMutationResult<void, Error, boolean> {
  const client = useQueryClient();
  return useMutation({
    mutationFn: async (on) => {
      await nightdesk.desktop.demo({ on });
      navigate('/');
      await client.resetQueries();
    },
  });
}

export function DemoBanner(): ReactNode {
  const desktop = useQuery(desktopQuery);
  const demo = useDemoSwitch();
  if (!desktop.data?.demo) return null;
  return (
    <div className="demo-banner">
      <FlaskConical />
      <p>
        <strong>Demo.</strong> Simulated nights and prices, in a folder of their own. Your real jobs keep running.
      </p>
      {demo.error && <p role="alert">{demo.error.message}</p>}
      <Button small busy={demo.isPending} onClick={() => demo.mutate(false)}>
        Leave the demo
      </Button>
    </div>
  );
}
