import type { ReactNode } from "react";

/** Each cord's length, then where its knots are. */
const CORDS = [
  [34, 20],
  [58, 16, 44],
  [46, 32],
  [72, 14, 22, 56],
  [54, 40],
  [80, 28, 58, 66],
  [48, 18],
  [66, 36, 50],
  [38, 24],
];
const SPACING = 18;

/** An ornament: the knotted cords that a chasqui carried. */
export function Quipu(): ReactNode {
  const width = (CORDS.length + 1) * SPACING;
  return (
    <svg aria-hidden width={width} height={84} strokeLinecap="round" className="mx-auto stroke-line-strong">
      {CORDS.map(([length, ...knots], place) => (
        <g key={place} transform={`translate(${(place + 1) * SPACING} 0)`} strokeWidth={1.25}>
          <line y2={length} />
          {knots.map((depth) => (
            <circle
              key={depth}
              cy={depth}
              r={2.5}
              className={place === 5 ? "fill-accent stroke-accent" : "fill-canvas"}
            />
          ))}
        </g>
      ))}
    </svg>
  );
}
