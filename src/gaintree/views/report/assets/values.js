// Reading what is typed into the form. Each reader gives null for a missing value, and throws a hint.

const SECOND = 1_000_000_000n;
const DAY = 86_400n * SECOND;

function nanoseconds(hours, minutes, seconds, fraction) {
  const whole = (BigInt(hours ?? 0) * 60n + BigInt(minutes ?? 0)) * 60n + BigInt(seconds ?? 0);
  return whole * SECOND + BigInt((fraction ?? "").padEnd(9, "0"));
}

function readFloat(text) {
  if (/^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text)) return { amount: Number(text) };
  if (/^[-+]?inf(inity)?$/i.test(text)) return { amount: text[0] === "-" ? -Infinity : Infinity };
  if (/^nan$/i.test(text)) return null;
  throw new RangeError("Type a number, such as 1200 or 0.5.");
}

// A whole number becomes a BigInt, which stays exact beyond 2^53 and compares exactly with a float.
function readNumber(text) {
  return /^[-+]?\d+$/.test(text) ? { amount: BigInt(text) } : readFloat(text);
}

const DATE = /^(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?)?/;
const OFFSET = /^ ?(?:Z|([-+])(\d\d):?(\d\d)(?::(\d\d))?)$/i;

// `amount` is the time on the clock; `instant` is there only when the text gives an offset.
function readDate(text) {
  const [read = "", year, month, day, ...time] = DATE.exec(text) ?? [];
  const rest = text.slice(read.length);
  const offset = OFFSET.exec(rest);
  const midnight = new Date(0);
  midnight.setUTCFullYear(year, month - 1, day);
  if (midnight.getUTCMonth() !== month - 1 || time[0] > 23 || (rest && !offset)) {
    throw new RangeError("Type a date, such as 2024-12-31 or 2024-12-31 18:30.");
  }
  const amount = BigInt(midnight.getTime()) * 1_000_000n + nanoseconds(...time);
  if (!offset) return { amount };
  const [, sign, ...ahead] = offset;
  return { amount, instant: amount - (sign === "-" ? -1n : 1n) * nanoseconds(...ahead) };
}

const DURATION = /^(-?)(?=\d)(?:(\d+) ?d(?:ays?)?,? ?)?(?:(\+?)(\d+):([0-5]\d)(?::([0-5]\d)(?:\.(\d{1,9}))?)?)?$/i;

function readDuration(text) {
  const [read, minus, days, plus, ...time] = DURATION.exec(text) ?? [];
  if (!read) throw new RangeError("Type a duration, such as 3 days, 1:30:00 or 2 days, 4:00:00.");
  const sign = minus ? -1n : 1n;
  // pandas writes an hour ago as `-1 days +23:00:00`.
  return { amount: sign * BigInt(days ?? 0) * DAY + (plus ? 1n : sign) * nanoseconds(...time) };
}

const READERS = { float: readFloat, number: readNumber, date: readDate, duration: readDuration };

function isAtMost(value, threshold) {
  const byInstant = value.instant !== undefined && threshold.instant !== undefined;
  return byInstant ? value.instant <= threshold.instant : value.amount <= threshold.amount;
}
