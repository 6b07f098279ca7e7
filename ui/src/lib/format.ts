import type { Estimate, Price, Usd } from "@/api/types";

const LOCALE = "en-US";
const whole = new Intl.NumberFormat(LOCALE);
const cents = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 2 });
const fine = new Intl.NumberFormat(LOCALE, { minimumFractionDigits: 2, maximumFractionDigits: 4 });
const moment = new Intl.DateTimeFormat(LOCALE, { dateStyle: "medium", timeStyle: "short" });
const nearMoment = new Intl.DateTimeFormat(LOCALE, {
  month: "short",
  day: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export function count(value: number): string {
  return whole.format(value);
}

export function plural(value: number, noun: string): string {
  return `${count(value)} ${noun}${value === 1 ? "" : "s"}`;
}

/** Rounded down, so that 100% means every one. */
export function percent(share: number, decimals = 0): string {
  const scale = 10 ** decimals;
  return `${Math.floor(share * 100 * scale + 1e-6) / scale}%`;
}

/** Neither an unknown amount nor a tiny one ever reads as $0. */
export function usd(amount: Usd | null): string {
  if (amount === null) return "unknown";
  if (Number.isInteger(amount)) return `$${count(amount)}`;
  if (amount < 0.0001) return "under $0.0001";
  return `$${(amount < 0.01 ? fine : cents).format(amount)}`;
}

/** An amount that stands alone, where a bare "unknown" would not say what is unknown. */
export function cost(amount: Usd | null): string {
  return amount === null ? "cost unknown" : usd(amount);
}

/** Rounded outwards, so that the bill falls within what was shown. */
export function usdRange({ lowUsd, highUsd }: Pick<Estimate, "lowUsd" | "highUsd">): string {
  if (lowUsd === null || highUsd === null) return "price unknown";
  if (highUsd === 0) return "$0";
  if (highUsd < 0.01) return "under $0.01";
  const inCents = (amount: Usd): number => Number((amount * 100).toFixed(6));
  const low = Math.floor(inCents(lowUsd)) / 100;
  const high = Math.ceil(inCents(highUsd)) / 100;
  if (low === 0) return `up to $${cents.format(high)}`;
  return low === high ? `$${cents.format(low)}` : `$${cents.format(low)}–${cents.format(high)}`;
}

/** Input and output prices per million tokens. */
export function price(perMillion: Price | null): string {
  if (perMillion === null) return "price unknown";
  if (perMillion.input === 0 && perMillion.output === 0) return "free";
  return `$${fine.format(perMillion.input)} / $${fine.format(perMillion.output)}`;
}

export function duration(ms: number): string {
  if (ms < 100) return `${Math.round(ms)} ms`;
  if (ms < 9950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  if (seconds < 60) return `${seconds} s`;
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const minutes = Math.round(seconds / 60);
  return `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function megabytes(bytes: number): string {
  return `${count(Math.round(bytes / 1e6))} MB`;
}

export function dateTime(timestamp: string): string {
  return moment.format(new Date(timestamp));
}

/** Without its year, for a time that is never far off. */
export function nearTime(timestamp: string): string {
  return nearMoment.format(new Date(timestamp));
}

/** A calendar date such as "2026-03-09", which belongs to no time zone. */
export function day(date: string): string {
  return new Date(date).toLocaleDateString(LOCALE, { month: "short", day: "numeric", timeZone: "UTC" });
}

/** Joins the facts that are present into one line. */
export function facts(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join(" · ");
}
