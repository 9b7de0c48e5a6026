// Numbers written as Python's format_number writes them, for ticks and previews.

const SUPERSCRIPTS = "⁰¹²³⁴⁵⁶⁷⁸⁹";

export function formatNumber(value, digits = 4) {
  if (!Number.isFinite(value)) return "undefined";
  const [figures, exponent] = value.toExponential(digits - 1).split("e");
  const power = Number(exponent);
  let text = power >= digits ? value.toFixed(0) : String(Number(value.toPrecision(digits)));
  if (power < -4 || power >= Math.max(6, digits)) {
    const raised = [...String(power)].map((digit) => SUPERSCRIPTS[digit] ?? "⁻").join("");
    text = `${Number(figures)}×10${raised}`;
  }
  return text.replace("-", "−");
}

export const pointText = ([x, y]) => `(${formatNumber(x, 10)}, ${formatNumber(y, 10)})`;
