import type { ChartOptions, DeepPartial } from 'lightweight-charts';
import { type ReactNode, useEffect, useRef, useSyncExternalStore } from 'react';

const COLOURS = ['text', 'quiet', 'line', 'edge', 'surface', 'accent', 'accent-solid', 'bad', 'warn'] as const;
export type Palette = Record<(typeof COLOURS)[number], string>;

export interface Canvas {
  element: HTMLElement;
  palette: Palette;
  /** The look that every chart shares. */
  options: DeepPartial<Omit<ChartOptions, 'localization' | 'timeScale'>> & { timeScale: object };
}

/** Builds a chart, and returns it so that it can be removed. */
export type Draw<Data> = (canvas: Canvas, data: Data) => { remove(): void };

const darkTheme = matchMedia('(prefers-color-scheme: dark)');

function onThemeChange(listener: () => void): () => void {
  darkTheme.addEventListener('change', listener);
  return () => darkTheme.removeEventListener('change', listener);
}

export function Chart<Data>({ label, draw, data }: { label: string; draw: Draw<Data>; data: Data }): ReactNode {
  // A canvas cannot follow CSS variables, so a change of theme draws it afresh.
  const isDark = useSyncExternalStore(onThemeChange, () => darkTheme.matches);
  return (
    <div role="img" aria-label={label}>
      <Drawing key={String(isDark)} draw={draw} data={data} />
    </div>
  );
}

function Drawing<Data>({ draw, data }: { draw: Draw<Data>; data: Data }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!host.current) return undefined;
    const chart = draw(canvasIn(host.current), data);
    return () => chart.remove();
  }, [draw, data]);
  return <div ref={host} className="chart" aria-hidden />;
}

function canvasIn(element: HTMLElement): Canvas {
  const style = getComputedStyle(element);
  const palette = Object.fromEntries(COLOURS.map((name) => [name, style.getPropertyValue(`--${name}`)])) as Palette;
  return {
    element,
    palette,
    options: {
      autoSize: true,
      // The logo is a link, which this window may not follow. Settings carries the credit instead.
      layout: {
        background: { color: palette.surface },
        textColor: palette.quiet,
        fontFamily: style.fontFamily,
        fontSize: 11,
        attributionLogo: false,
      },
      grid: { vertLines: { visible: false }, horzLines: { color: palette.line } },
      rightPriceScale: { borderVisible: false, scaleMargins: { top: 0.06, bottom: 0.06 } },
      timeScale: {
        borderColor: palette.line,
        fixLeftEdge: true,
        fixRightEdge: true,
        lockVisibleTimeRangeOnResize: true,
        minBarSpacing: 0.01,
      },
      // The wheel belongs to the page. Drag to pan, and drag an axis or pinch to zoom.
      handleScroll: { mouseWheel: false },
      handleScale: { mouseWheel: false },
    },
  };
}
