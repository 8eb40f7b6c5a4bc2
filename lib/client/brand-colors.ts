import { colord, extend } from "colord";
import a11y from "colord/plugins/a11y";

extend([a11y]);

/** Above the 4.5 that text needs, so that it also holds on hovered and selected rows. */
const CONTRAST = 6;
const STEP = 0.01;

interface Accents {
  accent: string;
  soft: string;
  onAccent: string;
}

/** The brand's hue, darkened or lightened only as far as reading it on that theme takes. */
export function accentsOf(color: string, theme: "light" | "dark"): Accents {
  const isLight = theme === "light";
  const onAccent = isLight ? "#ffffff" : "#161619";
  const brand = colord(color);
  let accent = brand;
  for (let amount = STEP; accent.contrast(onAccent) < CONTRAST; amount += STEP)
    accent = isLight ? brand.darken(amount) : brand.lighten(amount);
  const { h, s } = brand.toHsl();
  const soft = colord(isLight ? { h, s: s * 0.7, l: 96 } : { h, s: s * 0.35, l: 13 });
  return { accent: accent.toHex(), soft: soft.toHex(), onAccent };
}

/** The accent tokens for a brand's colour, in both themes. */
export function brandTokens(color: string | null): Record<string, string> {
  if (color === null) return {};
  const [light, dark] = [accentsOf(color, "light"), accentsOf(color, "dark")];
  const both = (name: keyof Accents): string => `light-dark(${light[name]}, ${dark[name]})`;
  return {
    "--color-accent": both("accent"),
    "--color-accent-soft": both("soft"),
    "--color-on-accent": both("onAccent"),
  };
}
