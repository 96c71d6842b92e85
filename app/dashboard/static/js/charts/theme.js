// A canvas cannot use CSS, so charts read the theme each time that they draw.

export const darkScheme = matchMedia("(prefers-color-scheme: dark)");

const root = getComputedStyle(document.documentElement);

export const FONT = `12px ${root.getPropertyValue("--font")}`;

/** A function that gives the present value of a colour in theme.css, which must be `#rrggbb`. */
export function colour(name, opacity = 1) {
  const alpha = Math.round(255 * opacity)
    .toString(16)
    .padStart(2, "0");
  return () => root.getPropertyValue(`--${name}`).trim() + alpha;
}
