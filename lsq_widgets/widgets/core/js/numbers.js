// Numbers written as Python's format_number writes them, for ticks and previews.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

/** Python rounds an exact half to the even digit, so 15.625 is 15.62. Whole figures are kept. */
export function rounded(value, digits) {
  const whole = Math.floor(Math.log10(Math.abs(value))) + 1;
  const figures = digits < whole && whole <= 6 ? whole : digits;
  // Python's fits are exact, so 15.625000000000004 stands for 15.625.
  const meant = Number(value.toPrecision(digits + 9));
  const roundsDown = RegExp(`[02468]50{${39 - figures}}e`).test(meant.toExponential(39));
  return Number((roundsDown ? meant * (1 - 1e-15) : meant).toPrecision(figures));
}

export function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "undefined";
  const number = rounded(value, digits);
  const [figures, exponent] = number.toExponential().split("e");
  const power = Number(exponent);
  let text = String(number);
  if (power < -4 || power >= Math.max(6, digits)) {
    const raised = [...String(power)].map((digit) => SUPERSCRIPTS[digit] ?? "⁻").join("");
    text = `${figures}×10${raised}`;
  }
  return text.replace("-", "−");
}

export const pointText = ([x, y]) => `(${formatNumber(x, 10)}, ${formatNumber(y, 10)})`;
