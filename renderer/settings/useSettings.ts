import { useMutation, useQuery, useQueryClient } from '@tanstack/react-query';
import type { Settings } from '#shared/desktop.ts';
import { desktopQuery } from '../app/queries.ts';

interface SettingsForm {
  /** With the change under way, if any, already applied. */
  settings: Settings | undefined;
  change(change: Partial<Settings>): void;
  error: Error | null;
}

export function useSettings(): SettingsForm {
  const client = useQueryClient();
  const desktop = useQuery(desktopQuery);
  const configure = useMutation({
    mutationFn: (change: Partial<Settings>) => nightdesk.desktop.configure(change),
    onSettled: () => client.invalidateQueries({ queryKey: desktopQuery.queryKey }),
  });
  return {
    settings: desktop.data && { ...desktop.data.settings, ...(configure.isPending && configure.variables) },
    change: configure.mutate,
    error: configure.error ?? desktop.error,
  };
}
