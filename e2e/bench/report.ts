import { cpus, totalmem } from "node:os";
import { CHASQUI } from "./contenders";
import type { Figure } from "./scenario";
import { LIMIT_LABEL } from "./scenarios/throughput";

export function percentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.max(0, Math.ceil(values.length * fraction) - 1)] ?? NaN;
}

const number = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });

function nameOf({ label, contender }: Figure): string {
  return contender === undefined ? label : `${label} (${contender})`;
}

export function formatFigure(figure: Figure): string {
  return `${nameOf(figure)}: ${number.format(figure.value)} ${figure.unit}`;
}

export function describeMachine(): string {
  const gibibytes = Math.round(totalmem() / 2 ** 30);
  return `${cpus().length} cores (${process.arch}), ${gibibytes} GiB, Node ${process.versions.node}`;
}

/** Each figure's median over the rounds and its spread. A rate is also set beside the limit and the best other contender. */
export function printSummary(figures: Figure[]): void {
  const valuesOf = (name: string): number[] =>
    figures.filter((other) => nameOf(other) === name).map(({ value }) => value);
  const medianOf = (name: string): number => percentile(valuesOf(name), 0.5);
  const limit = medianOf(LIMIT_LABEL);
  const rows = figures.map((figure) => {
    const name = nameOf(figure);
    const median = medianOf(name);
    const others = figures.filter(({ label, contender }) => label === figure.label && contender !== CHASQUI.name);
    const best = Math.max(...others.map((other) => medianOf(nameOf(other))));
    const isRate = figure.unit === "/s";
    const row = {
      median: `${number.format(median)} ${figure.unit}`,
      spread: `${number.format(Math.min(...valuesOf(name)))} to ${number.format(Math.max(...valuesOf(name)))}`,
      "of the limit": isRate && limit > 0 ? `${Math.round((100 * median) / limit)}%` : "",
      "of the best other":
        isRate && figure.contender === CHASQUI.name && best > 0 ? `${(median / best).toFixed(2)}×` : "",
    };
    return [name, row];
  });
  console.table(Object.fromEntries(rows));
}
