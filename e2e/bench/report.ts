import { cpus, totalmem } from "node:os";
import type { Figure } from "./scenario";
import { LIMIT_LABEL } from "./scenarios/throughput";

export function percentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * fraction) - 1)] ?? NaN;
}

const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

export function formatFigure({ label, value, unit }: Figure): string {
  return `${label}: ${number.format(value)} ${unit}`;
}

export function describeMachine(): string {
  const gibibytes = Math.round(totalmem() / 2 ** 30);
  return `${cpus().length} cores (${process.arch}), ${gibibytes} GiB, Node ${process.versions.node}`;
}

/** Each figure's median over the rounds, its spread, and for a rate its share of the limit. */
export function printSummary(figures: Figure[]): void {
  const valuesOf = (label: string): number[] =>
    figures.filter((figure) => figure.label === label).map(({ value }) => value);
  const limit = percentile(valuesOf(LIMIT_LABEL), 0.5);
  const rows = figures.map(({ label, unit }) => {
    const values = valuesOf(label);
    const median = percentile(values, 0.5);
    const row = {
      median: `${number.format(median)} ${unit}`,
      spread: `${number.format(Math.min(...values))} to ${number.format(Math.max(...values))}`,
      "of the limit": unit === "/s" && limit > 0 ? `${Math.round((100 * median) / limit)}%` : "",
    };
    return [label, row];
  });
  console.table(Object.fromEntries(rows));
}
