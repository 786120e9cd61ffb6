import { type ReactNode, useEffect, useState } from 'react';
import { duration, relative } from '../format/times.ts';

export function useNow(everyMs: number): number {
  const [, setTicks] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return Date.now();
}

export function Ago({ at }: { at: string }): ReactNode {
  const now = useNow(20_000);
  return (
    <time className="nowrap" dateTime={at} title={new Date(at).toString()}>
      {relative(at, now)}
    </time>
  );
}

export function Countdown({ to }: { to: string }): ReactNode {
  const now = useNow(1000);
  return <time dateTime={to}>{duration(Math.max(0, Date.parse(to) - now))}</time>;
}
